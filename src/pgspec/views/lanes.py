"""A trace laid out with a lane for each process, which the page and the figure both draw."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import Any, TypeVar

from pgspec.jobs.validate.rejection import Rejection
from pgspec.tla.trace import Step, Trace, with_closing_step
from pgspec.tla.values import Value, entries, format_value
from pgspec.views.backdrop import Backdrop
from pgspec.views.guide import Guide, Scope, State
from pgspec.views.story import what_changed

MAX_TEXT = 300
Lane = Value | None  # A process; None has the steps of no known process


@dataclass(frozen=True)
class Row:
    lane: int | None  # None for the initial state
    action: str
    text: str  # The guide's sentence, or else what changed


@dataclass(frozen=True)
class Span:
    """A time for which a process holds a lock, or cannot move."""

    lane: int
    kind: str  # "exclusive", "shared" or "wait"
    what: str
    start: int  # The first state in which it is so
    end: int  # The first in which it is not; the number of states, if there is none
    track: int = 0  # Spans that overlap in a lane are on different tracks.


@dataclass(frozen=True)
class Lanes:
    names: dict[Lane, str]  # From left to right
    rows: tuple[Row, ...]
    spans: tuple[Span, ...]
    misfit: str = ""  # Why the mechanism's guide could not be used

    @property
    def resources(self) -> list[str]:
        """What is held or awaited, in the order of first use."""
        return list(dict.fromkeys(span.what for span in self.spans))


def _labels(state: State) -> dict[Value, Value]:
    return entries(state.get("pc", 0)) or {}


def _with_movers(trace: Trace) -> Trace:
    """Other tools do not say who moved. If just one pc changed, that says it."""
    steps = list(trace.steps[:1])
    for before, step in pairwise(trace.steps):
        if step.process is None:
            old = _labels(before.state)
            moved = [p for p, label in _labels(step.state).items() if old.get(p, label) != label]
            if len(moved) == 1:
                step = replace(step, process=moved[0], action=step.action or str(old[moved[0]]))
        steps.append(step)
    return replace(trace, steps=tuple(steps))


def _scope(trace: Trace, state: State, process: Value) -> Scope:
    """As in PlusCal, a process's own variables need no index."""
    own = {name: entries(state[name]) or {} for name in (*trace.process_locals, "pc")}
    mine = {name: values[process] for name, values in own.items() if process in values}
    return trace.constants | state | mine | {"me": process}


def _conditions(trace: Trace, guide: Guide, state: State) -> Iterator[tuple[Lane, str, str]]:
    for lock in guide.locks:
        for process, name, shared in lock.holders(state):
            yield process, "shared" if shared else "exclusive", name
    for process, label in _labels(state).items():
        for wait in guide.waits:
            if label in wait.labels and (what := wait.awaited(state, _scope(trace, state, process))):
                yield process, "wait", what


def _spans(conditions: list[list[tuple[Lane, str, str]]], numbers: dict[Lane, int]) -> tuple[Span, ...]:
    spans: list[Span] = []
    current: dict[tuple[Lane, str, str], int] = {}  # The position in `spans` of each that is open
    for number, holding in enumerate([*conditions, []]):
        for ended in current.keys() - holding:
            position = current.pop(ended)
            spans[position] = replace(spans[position], end=number)
        for process, kind, what in holding:
            if (process, kind, what) not in current:
                taken = {spans[position].track for key, position in current.items() if key[0] == process}
                track = next(track for track in count() if track not in taken)
                current[process, kind, what] = len(spans)
                spans.append(Span(numbers[process], kind, what, number, number, track))
    return tuple(spans)


def process_names(trace: Trace, backdrop: Backdrop, guide: Guide | None) -> dict[Lane, str]:
    first, labels = trace.steps[0].state, backdrop.sources.labels if backdrop.sources else {}
    names: dict[Lane, str] = {}
    for process, at in _labels(first).items():
        kind = labels[at].process if isinstance(at, str) and at in labels else "Process"
        names[process] = f"{kind} {process if isinstance(process, str) else format_value(process)}"
    for step in trace.steps[1:]:
        unnamed = "Steps" if step.process is None else f"Process {format_value(step.process)}"
        names[step.process] = step.actor or names.get(step.process, unnamed)
    for process in _labels(first):
        names[process] = (guide and guide.name(_scope(trace, first, process))) or names[process]
    return names


def _text(trace: Trace, guide: Guide | None, before: Step, step: Step) -> str:
    if guide and step.action and step.process is not None:
        scope = _scope(trace, step.state, step.process) | {"old": _scope(trace, before.state, step.process)}
        if sentence := guide.sentence(step.action, scope):
            return sentence
    text = ", ".join(f"{name} = {format_value(value)}" for name, value in what_changed(trace, before, step))
    return shortened(text, MAX_TEXT)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _lay_out(trace: Trace, backdrop: Backdrop, guide: Guide | None) -> Lanes:
    conditions = [list(_conditions(trace, guide, step.state)) for step in trace.steps] if guide else []
    active = {step.process for step in trace.steps[1:]} | {c[0] for holding in conditions for c in holding}
    names = process_names(trace, backdrop, guide)
    numbers = {process: number for number, process in enumerate(p for p in names if p in active)}
    rows = [
        Row(numbers[step.process], step.action or "", _text(trace, guide, before, step))
        for before, step in pairwise(trace.steps)
    ]
    return Lanes(
        {process: names[process] for process in numbers},
        (Row(None, "", "The initial state"), *rows),
        _spans(conditions, numbers),
    )


def lay_out(trace: Trace, backdrop: Backdrop) -> Lanes:
    trace, guide = _with_movers(trace), backdrop.guide
    try:
        return _lay_out(trace, backdrop, guide)
    except Exception as error:  # The guide's expressions can fail in any way on another spec's states.
        if not guide:
            raise
        misfit = f"This trace does not fit guide.toml ({type(error).__name__}: {error})"
        return replace(_lay_out(trace, backdrop, None), misfit=f"{misfit}, so locks and waits are not drawn.")


def trace_of(subject: Trace | Rejection) -> Trace:
    return subject if isinstance(subject, Trace) else subject.prefix


Subject = TypeVar("Subject", bound=Trace | Rejection)


def as_shown(subject: Subject, backdrop: Backdrop) -> tuple[Subject, Lanes]:
    """With the step that closes its loop, and with each process under the name that its lane has."""
    trace = with_closing_step(trace_of(subject))
    lanes = lay_out(trace, backdrop)
    names = process_names(trace, backdrop, None if lanes.misfit else backdrop.guide)
    steps = (
        replace(step, actor=step.actor if step.process is None else step.actor and names[step.process])
        for step in trace.steps
    )
    shown: Any = replace(trace, steps=tuple(steps))
    if isinstance(subject, Rejection):
        threads = (
            replace(thread, actor=names.get(thread.process, thread.actor)) for thread in subject.threads
        )
        shown = replace(subject, prefix=shown, threads=tuple(threads))
    return shown, lanes
