"""The plain words at the top of a page or a figure."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from pgspec.jobs.validate.rejection import Rejection, Thread
from pgspec.tla.trace import CUT_SHORT, Trace
from pgspec.tla.values import entries, format_constants
from pgspec.views.backdrop import Backdrop
from pgspec.views.lanes import Lane, Lanes, process_names

MAX_CHOICES = 8
ARGUMENT = re.compile(r"(.+?)=(-?\d+)(?:, |\)$)")  # Of an event, such as Push(joined=1, nextidx=0)


@dataclass(frozen=True)
class Headline:
    name: str  # Of the model or the mechanism
    title: str
    verdict: str
    facts: tuple[tuple[str, str], ...]  # Each with its heading
    ending: str  # What to say after the last step
    constants: str


def _facts(*facts: tuple[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple((heading, text) for heading, text in facts if text)


def _constants(trace: Trace) -> str:
    return format_constants({name: value for name, value in trace.constants.items() if name != "Omit"})


def _ending(trace: Trace, verdict: str) -> str:
    last = len(trace.steps) - 1
    if trace.loop == last:
        return "It can stay like this for ever."
    if trace.loop is not None:
        return f"The loop is closed: back to step {trace.loop + 1}, for ever."
    if trace.violated == "Deadlock":
        return "Deadlock: no process can move."
    return verdict and f"Here {verdict}."


def _blocked(trace: Trace, backdrop: Backdrop, told: Container[Lane]) -> Iterator[str]:
    """In a deadlock, from the spec's own text."""
    algorithm = backdrop.sources.algorithm if backdrop.sources else None
    names = process_names(trace, backdrop, None)
    for process, label in (entries(trace.steps[-1].state.get("pc", 0)) or {}).items():
        if label != "Done" and process not in told:
            awaited = " and ".join(algorithm.awaited_at(str(label))) if algorithm else ""
            yield f"{names.get(process, process)}, at {label}" + (awaited and f", for {awaited}")


def left_waiting(trace: Trace, backdrop: Backdrop, lanes: Lanes) -> str:
    if trace.loop is None and trace.violated != "Deadlock":
        return ""
    since, processes = len(trace.steps) if trace.loop is None else trace.loop, list(lanes.names)
    lasting = [s for s in lanes.spans if s.start <= since and s.end == len(trace.steps)]
    waits = {processes[span.lane]: span.what for span in lasting if span.kind == "wait"}

    def told(process: Lane, what: str) -> str:
        holders = (lanes.names[processes[s.lane]] for s in lasting if s.what == what and s.kind != "wait")
        held = " and ".join(holders)
        return f"{lanes.names[process]}, for {what}" + (held and f", held by {held}")

    others = _blocked(trace, backdrop, waits) if trace.violated == "Deadlock" else ()
    return "; ".join(sorted([*(told(*wait) for wait in waits.items()), *others]))


def _omission(names: Sequence[str], backdrop: Backdrop, where: str = "") -> tuple[str, str]:
    rules = backdrop.guide.safeguards if backdrop.guide else {}
    omitted = [f"{name}, the rule that {rules[name]}." if name in rules else f"{name}." for name in names]
    return f"Safeguard{'s' * (len(names) != 1)} omitted{where}", " ".join(omitted)


def _of_trace(trace: Trace, backdrop: Backdrop, lanes: Lanes) -> Headline:
    verdict = (
        "Deadlock" if trace.violated == "Deadlock" else trace.violated and f"{trace.violated} is violated"
    )
    steps = len(trace.steps) - 1
    length = f"{steps:,} step{'s' * (steps != 1)}"
    return Headline(
        name=trace.model,
        title=trace.question or (f"{verdict} after {length}" if verdict else f"A trace of {length}"),
        verdict=verdict,
        facts=_facts(
            _omission(trace.omitted, backdrop),
            ("What went wrong" if trace.violated else "Answer", trace.explanation),
            ("Beware", CUT_SHORT if trace.is_cut else ""),
            ("Left waiting", left_waiting(trace, backdrop, lanes)),
            ("Promise broken", trace.meaning and f"{trace.meaning.removesuffix('.')} ({trace.violated})."),
        ),
        ending=_ending(trace, verdict),
        constants=_constants(trace),
    )


def expectation(thread: Thread) -> str:
    if thread.spec_label is None:
        return "nothing, as it has no such process"
    if thread.spec_label == "Done":
        return "nothing, as this process has finished"
    choices = [*thread.allowed[:MAX_CHOICES], *(["…"] if len(thread.allowed) > MAX_CHOICES else [])]
    return " or ".join(choices) or f"nothing, as this process is blocked at {thread.spec_label}"


def _fault(thread: Thread) -> str:
    """If the step was the right one, only the values that differ."""
    did = thread.next_event.text if thread.next_event else "nothing more"
    label, _, values = did.partition("(")
    if len(thread.allowed) == 1 and thread.allowed[0].startswith(f"{label}("):
        ours, theirs = ARGUMENT.findall(values), ARGUMENT.findall(thread.allowed[0].partition("(")[2])
        pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
        if differences := [
            f"“{name}” was {c} in the C, but is {spec} in the spec"
            for (name, c), (_, spec) in pairs
            if c != spec
        ]:
            return f"At {thread.actor}'s {label}, {'; '.join(differences)}."
    return f"{thread.actor} did {did}, where the spec allows {expectation(thread)}."


def _of_rejection(rejection: Rejection, backdrop: Backdrop) -> Headline:
    faults = [_fault(thread) for thread in rejection.at_fault]
    return Headline(
        name=rejection.prefix.model,
        title="The C did something that the spec does not allow",
        verdict="Recording rejected",
        facts=_facts(
            _omission(rejection.omitted, backdrop, " in the C"),
            (
                "Where",
                f"Round {rejection.round}, which ends at line {rejection.line} of the recording. "
                f"The spec explains {rejection.explained} of its {rejection.events} events.",
            ),
            ("What went wrong", " ".join([*faults, *(f"{difference}." for difference in rejection.memory)])),
            ("The C's own check", rejection.damage or ""),
            ("On weak memory", " ".join(rejection.explored.sentences if rejection.explored else ())),
        ),
        ending="Every event is explained, but the memory differs."
        if rejection.memory
        else "The spec can follow the recording no further.",
        constants=_constants(rejection.prefix),
    )


def headline(subject: Trace | Rejection, backdrop: Backdrop, lanes: Lanes) -> Headline:
    return (
        _of_trace(subject, backdrop, lanes)
        if isinstance(subject, Trace)
        else _of_rejection(subject, backdrop)
    )
