"""C to spec: is every round of a recording a behaviour of the safe design?"""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pgspec.base.errors import InputError, Status, ToolError, unknown
from pgspec.jobs.validate.recording import Recording, read_recording
from pgspec.jobs.validate.rejection import Rejection, diagnose
from pgspec.jobs.validate.rounds import Round
from pgspec.jobs.validate.search import Found, Search
from pgspec.jobs.validate.sequences import Followed, follow_sequences
from pgspec.jobs.validate.store import Rounds
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Mechanism
from pgspec.tla.values import Value, to_json

# In events: the most that one JVM takes well in each pass, and the fewest that are worth another
SEQUENCE_BATCH, SEARCH_BATCH, WORTH_A_JVM = 5_000_000, 250_000, 20_000
DIAGNOSIS_STATES = 30_000
EXPLORED_STATES = 50_000  # For a round of an exploration


@dataclass(frozen=True)
class ValidateResult:
    file: Path
    mechanism: str
    constants: dict[str, Value]
    omitted: tuple[str, ...]
    architecture: str
    rounds: int
    distinct_rounds: int
    events: int
    verdict: str = "undecided"  # Or "accepted" or "rejected"
    actions: int | None = None  # How many the safe design can take with these constants
    actions_seen: int = 0
    actions_missed: tuple[str, ...] = ()
    witnesses_seen: tuple[str, ...] = ()
    witnesses_missed: tuple[str, ...] = ()
    rejection: Rejection | None = None
    undecided: str | None = None
    seconds: float = 0

    @property
    def status(self) -> Status:
        return {"accepted": Status.OK, "rejected": Status.UNEXPECTED}.get(self.verdict, Status.UNDECIDED)

    def to_json(self) -> dict[str, object]:
        return vars(self) | {
            "evidence": "validated",
            "file": str(self.file),
            "constants": {name: to_json(value) for name, value in self.constants.items()},
            "rejection": self.rejection and self.rejection.to_json(),
            "seconds": round(self.seconds, 2),
        }


def safe_constants(recording: Recording, mechanism: Mechanism) -> dict[str, Value]:
    """The recording's constants, for the design with every safeguard."""
    like = mechanism.c_constants
    for name, value in recording.constants.items():
        if name not in like:
            raise InputError(unknown("constant", name, like), recording.path, 1)
        if type(value) is not type(like[name]):
            raise InputError(f"{name} must be something like {json.dumps(like[name])}", recording.path, 1)
    given = mechanism.implied | recording.constants
    if missing := like.keys() - given.keys():
        raise InputError(f"there is no value for {', '.join(sorted(missing))}", recording.path, 1)
    return {name: given[name] for name in like} | mechanism.fixed | {"Omit": frozenset()}


def _growing_batches(rounds: Sequence[Round]) -> Iterator[Sequence[Round]]:
    """The full search is costly and one rejection settles the matter, so start small."""
    start, size = 0, 2
    while start < len(rounds):
        yield rounds[start : start + size]
        start, size = start + size, min(size * 10, 1000)


def _follow_sequences(search: Search) -> list[Followed]:
    rounds = search.recording.distinct.where(lambda entry: entry.has_sequence)
    return [follow_sequences(search, batch) for batch in rounds.in_batches(rounds.events / SEQUENCE_BATCH)]


def _search_with_hints(search: Search, rounds: Rounds) -> list[Found]:
    def attempt(batch: Rounds) -> Found | ToolError:
        try:
            return search.explain([round_.arrange() for round_ in batch], hinted=True)
        except ToolError as error:  # Raised in the pool, a time-out would stop unrelated jobs.
            return error

    events = rounds.events
    count = max(events / SEARCH_BATCH, min(search.bench.jobs, events // WORTH_A_JVM))
    found = []
    for outcome in search.bench.side_by_side(attempt, rounds.in_batches(count)):
        if isinstance(outcome, ToolError):
            raise outcome
        found.append(outcome)
    return found


def _search_damaged(search: Search, round_: Round) -> tuple[Found, Rejection]:
    """The round is rejected whatever the search finds, so a good account of it is enough."""
    found = search.explain([round_], hinted=False, budget=DIAGNOSIS_STATES)
    if hinted := found.gave_up:
        found = search.explain([round_], hinted=True)
    explained = found.unexplained[0][1] if found.unexplained else len(round_.events)
    return found, diagnose(search, round_, explained, hinted)


def _search_fully(search: Search, rounds: Sequence[Round]) -> Found:
    budget = EXPLORED_STATES * len(rounds) if rounds[0].explored else None
    found = search.explain(rounds, hinted=False, budget=budget)
    if found.gave_up and found.unexplained:
        explored = found.unexplained[0][0].explored
        about = " ".join(explored.sentences if explored else ())
        raise ToolError(f"no behaviour was found for a round in {budget:,} states: try less work. {about}")
    return found


def _search(search: Search) -> tuple[Sequence[Followed | Found], Rejection | None]:
    """Each pass tries more orders than the one before, for the rounds that are still unexplained."""
    if damaged := search.recording.distinct.where(lambda entry: entry.is_damaged):
        only, rejection = _search_damaged(search, damaged[0].arrange())
        return [only], rejection
    followed = _follow_sequences(search)
    explained = set().union(*(each.explained for each in followed))
    seen = set().union(*(each.witnesses for each in followed))
    search = replace(search, witnesses=tuple(witness for witness in search.witnesses if witness not in seen))
    rest = search.recording.distinct.where(lambda entry: entry.number not in explained)
    found = _search_with_hints(search, rest)
    # Only the full search can reject a round.
    for batch in _growing_batches([round_ for each in found for round_, _ in each.unexplained]):
        found.append(_search_fully(search, batch))
        if found[-1].unexplained:
            return [*followed, *found], diagnose(search, *found[-1].unexplained[0], hinted=False)
    return [*followed, *found], None


def _judge(search: Search, result: ValidateResult) -> ValidateResult:
    found, rejection = _search(search)
    possible = [label for label in search.mechanism.sources.labels if label not in found[0].idle]
    taken = {event.label for event in search.recording.numbered_events}
    missed = tuple(label for label in possible if label not in taken)
    seen = set().union(*(each.witnesses for each in found))
    return replace(
        result,
        verdict="rejected" if rejection else "accepted",
        rejection=rejection,
        actions=len(possible),
        actions_seen=len(possible) - len(missed),
        actions_missed=missed,
        witnesses_seen=tuple(witness for witness in search.witnesses if witness in seen),
        witnesses_missed=tuple(witness for witness in search.witnesses if witness not in seen),
    )


def validate_file(bench: Workbench, path: Path, witnesses: Sequence[str] | None = None) -> ValidateResult:
    """By default it looks for the witnesses of those planned recordings whose constants this one shares."""
    began = time.monotonic()
    with bench.progress.task(f"read {path.name}"):
        recording = read_recording(path)
    if recording.mechanism not in bench.catalogue.names:
        raise InputError(unknown("mechanism", recording.mechanism, bench.catalogue.names), path, 1)
    mechanism = bench.catalogue.mechanism(recording.mechanism)
    constants = safe_constants(recording, mechanism)
    if witnesses is None:
        plans = [
            plan for plan in mechanism.recordings.values() if plan.constants.items() <= constants.items()
        ]
        witnesses = [witness for plan in plans for witness in plan.witnesses]

    result = ValidateResult(
        file=path,
        mechanism=mechanism.name,
        constants=constants,
        omitted=recording.omit,
        architecture=recording.architecture,
        rounds=recording.rounds,
        distinct_rounds=len(recording.distinct),
        events=recording.events,
    )
    try:
        result = _judge(
            Search(bench, recording, mechanism, constants, tuple(dict.fromkeys(witnesses))), result
        )
    except ToolError as error:
        result = replace(result, undecided=str(error))
    # A lost event is better shown where it is missed than as a wrong total.
    if recording.miscount and result.verdict != "rejected":
        raise recording.miscount
    return replace(result, seconds=time.monotonic() - began)
