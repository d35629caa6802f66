"""Each result in a row of words, which the terminal and the reports share."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from pgspec.base.errors import Status
from pgspec.base.files import shown
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.drive.result import DriveResult
from pgspec.jobs.explore.result import NOT_PRODUCED, ExploreResult
from pgspec.jobs.postgres.result import ServerResult
from pgspec.jobs.prove.obligations import ProveResult
from pgspec.jobs.replay.result import ReplayResult
from pgspec.jobs.validate.validating import ValidateResult
from pgspec.jobs.verify.answers import Answer
from pgspec.jobs.verify.recordings import RecordingResult
from pgspec.views.story import tell_rejection

PARTS = {True: "PostgreSQL as shipped", False: "Proposals"}
NO_DAMAGE = (
    "The C took every step, then ran each process to its end in turn, and then EndRound. No CHECK failed on "
    "the way. If later steps mend the damage, check for it in the step where the property breaks."
)
AnyResult = CheckResult | ProveResult | ReplayResult | ValidateResult | RecordingResult | ExploreResult


@dataclass(frozen=True)
class Row:
    status: Status
    name: str
    evidence: str  # "checked", "simulated", "proved", "replayed", "validated" or "explored"
    verdict: str
    size: str
    seconds: float | None  # None if it came from the cache
    notes: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()  # Said wherever the verdict is, but no reason to show it


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def weak_scope(names: tuple[str, ...] | None) -> tuple[str, ...]:
    if names is None:
        return ()
    unnamed = "what goes through WeakMemory, which the spec can name in WeakVariables"
    return (f"only these are reordered: {', '.join(names)}" if names else f"it reorders only {unnamed}",)


def _check_row(result: CheckResult) -> Row:
    notes = [*result.problems, *(f"warning: {warning}" for warning in result.warnings)]
    if result.verdict not in (result.expected, "undecided"):
        notes.insert(0, f"expected {'it to hold' if result.expected == 'holds' else 'a violation'}")
    if result.status is not Status.OK and result.trace_path:
        notes.append(f"see why: pgspec show {shown(result.trace_path)}")
    if result.resumed_from is not None:
        notes.append(f"resumed from a checkpoint of {_count(result.resumed_from, 'state')}")
    if result.vacuity_skipped:
        notes.append("that every action and witness is reached is left to a plain `pgspec check`")
    size = (
        _count(len(result.trace.steps) - 1, "step")
        if result.trace
        else _count(result.distinct_states or 0, "state")
    )
    if result.simulation and not result.trace:
        size = f"seed {result.simulation.seed}"
    verdict = f"violated: {result.violated}" if result.violated else result.verdict
    if result.verdict == "holds":
        verdict = ", ".join([verdict, *result.limits])
    return Row(
        result.status,
        result.model,
        result.evidence,
        verdict,
        size,
        None if result.cached else result.seconds,
        tuple(notes),
        weak_scope(result.weak_variables),
    )


def _prove_row(result: ProveResult) -> Row:
    notes = result.problem.split("\n") if result.problem else []
    if result.status is Status.UNEXPECTED and result.trace_path:
        notes.append(f"see why: pgspec show {shown(result.trace_path)}")
    if result.status is Status.UNDECIDED and result.log_path:
        notes.append(f"the log: {shown(result.log_path)}")
    size = ""
    if result.clause and result.verdict != "undecided":
        size = f"{result.action} breaks {result.clause}" if result.action else f"{result.clause} breaks"
    elif result.verdict == "proved" and not result.trace_path:
        size = "any size" if result.sizes == "any" else "any number of steps"
    seconds = None if result.cached else result.seconds
    return Row(result.status, result.name, "proved", result.verdict, size, seconds, tuple(notes))


def _replay_row(result: ReplayResult, verbose: bool) -> Row:
    finding, notes = result.finding, []
    if result.undecided:
        verdict, notes = "undecided", [result.undecided]
    elif result.counterexample and not result.mismatches:
        verdict = "the C sees the damage" if finding else "the C sees no damage"
        notes = [] if finding else [NO_DAMAGE]
    else:
        verdict = f"{result.mismatches:,} paths differ" if result.mismatches else "the C follows"
    if finding and (verbose or result.status is not Status.OK):
        when = (
            f"at step {len(finding.steps)}, {finding.place}"
            if finding.place
            else f"after step {len(finding.steps)}"
        )
        notes.append(f"{finding.message} ({when})")
        if result.mismatches:
            notes.append(f"the way there: {' '.join(finding.steps)}")
        if result.files:
            notes.append(f"its files are in {shown(result.files)}")
    size = (
        f"{result.edges} steps"
        if result.counterexample
        else f"{result.edges_replayed:,} of {result.edges:,} edges"
    )
    return Row(result.status, result.model, "replayed", verdict, size, result.seconds, tuple(notes))


def _drive_notes(result: DriveResult) -> Iterator[str]:
    finding = result.finding
    if finding and result.mismatches:
        step = f"at step {len(finding.steps)}, {finding.steps[-1]}" if finding.steps else "at the start"
        yield f"{finding.message} ({step}{finding.place and ', in '}{finding.place})"
        yield f"the way there: {' '.join(finding.steps)}" if finding.steps else ""
        yield result.hint
        return
    yield finding.message if finding else ""
    yield f"waits tried: {result.waits_tried:,} of {result.waits:,}" if result.waits else ""
    for kind, edges in (
        ("with no stop in the server", result.unmoved),
        ("that the extension took", result.played),
    ):
        yield f"steps {kind}: {sum(edges.values()):,} ({', '.join(edges)})" if edges else ""
    yield f"not compared: {', '.join(result.not_compared)}" if result.not_compared else ""
    yield result.limits
    yield f"its script is {shown(result.script)}" if result.script else ""


def _drive_row(result: DriveResult) -> Row:
    if result.undecided:
        return Row(
            result.status, result.model, "replayed", "undecided", "", result.seconds, (result.undecided,)
        )
    damage = f"shows {'the' if result.finding else 'no'} damage"
    verdict = "differs" if result.mismatches else damage if result.counterexample else "follows"
    size = f"{result.edges_replayed:,} of {result.edges:,} {'steps' if result.counterexample else 'edges'}"
    size += f", {result.edges_replayed - result.edges_apart:,} driven"
    notes = tuple(filter(None, _drive_notes(result)))
    return Row(
        result.status,
        result.model,
        "replayed",
        f"PostgreSQL {result.server} {verdict}",
        size,
        result.seconds,
        notes,
    )


def _validate_row(result: ValidateResult, name: str, status: Status, verbose: bool) -> Row:
    notes = [result.undecided] if result.undecided else []
    size = f"{result.events:,} events"
    if result.verdict == "accepted":
        size += f", {result.actions_seen}/{result.actions} actions"
    if verbose and result.verdict == "accepted":
        notes.append(
            f"{result.rounds:,} rounds on {result.architecture}, {result.distinct_rounds:,} of them distinct"
        )
        lists = {
            "actions not seen": result.actions_missed,
            "witnesses seen": result.witnesses_seen,
            "witnesses not seen": result.witnesses_missed,
        }
        notes += [f"{heading}: {', '.join(names)}" for heading, names in lists.items() if names]
    if result.rejection and status is not Status.OK:
        notes.append(tell_rejection(result.rejection, last_steps=10))
    return Row(status, name, "validated", result.verdict, size, result.seconds, tuple(notes))


def _explore_row(result: ExploreResult, verbose: bool) -> Row:
    notes = [result.undecided] if result.undecided else []
    size = _count(result.rounds, "round")
    if result.complete:
        size = f"exhaustive, {size}"
    elif result.seed is not None:
        size += f", seed {result.seed}"
    if result.verdict == "passed" and result.validation:
        size += f", {result.validation.rounds:,} validated"
    if result.verdict == "failed" and (verbose or result.status is not Status.OK):
        notes.append(result.damage or "The C's own checks pass, but the round is no behaviour of the spec.")
        notes += result.failure.sentences if result.failure else []
        notes += [f"see why: pgspec show {shlex.quote(shown(result.file))}"] if result.file else []
    elif result.verdict == "passed" and result.status is not Status.OK:
        notes.append(f"expected it to fail without {', '.join(result.plan.omit)}")
    elif result.verdict == "passed" and result.validation and verbose:
        found = result.validation
        notes.append(
            f"not sequentially consistent: {_count(result.weak_rounds, 'round')}; validated: "
            f"{_count(found.rounds, 'round')}, with {found.actions_seen} of {found.actions} actions"
        )
    return Row(result.status, result.name, "explored", result.verdict, size, result.seconds, tuple(notes))


def not_produced_words() -> str:
    return f"The model of C11's memory does not produce {NOT_PRODUCED}."


def _server_row(result: ServerResult) -> Row:
    notes = [*filter(None, [result.undecided]), *result.notes]
    if result.refusal:
        notes += [result.refusal.trace.explanation, f"see why: pgspec show {shlex.quote(shown(result.file))}"]
    name = shown(result.file)
    return Row(result.status, name, "validated", result.verdict, result.size, result.seconds, tuple(notes))


def verdict_of(answer: Answer) -> tuple[str, str]:
    """In a word, with its tone. Only what this run has confirmed is called safe or unsafe."""
    if not answer.confirmed:
        return "not confirmed", "warn"
    return ("safe", "good") if answer.finding.safe else ("unsafe", "bad")


def servers_words(servers: dict[str, tuple[str, ...]]) -> str:
    versions = sorted({version for each in servers.values() for version in each})
    return f"Held against PostgreSQL {', '.join(versions)}, in earlier runs." if versions else ""


def left_out_words(left_out: dict[str, int]) -> str:
    counts = ", ".join(_count(number, kind.removesuffix("s")) for kind, number in left_out.items())
    return counts and f"--quick left out {counts}."


def summarize(result: AnyResult, verbose: bool = False) -> Row:
    """Without `verbose`, only what is not as expected gets notes."""
    match result:
        case CheckResult():
            return _check_row(result)
        case ProveResult():
            return _prove_row(result)
        case DriveResult():
            return _drive_row(result)
        case ReplayResult():
            return _replay_row(result, verbose)
        case ExploreResult():
            return _explore_row(result, verbose)
        case ServerResult():
            return _server_row(result)
        case ValidateResult():
            return _validate_row(result, shown(result.file), result.status, verbose)
    if result.validation and not result.undecided:
        return _validate_row(result.validation, result.plan.name, result.status, verbose)
    return Row(result.status, result.plan.name, "validated", "undecided", "", 0, (result.undecided or "",))
