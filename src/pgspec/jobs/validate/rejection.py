"""Why a round is not a behaviour of the spec."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from pgspec.jobs.validate.explored import Explored
from pgspec.jobs.validate.rounds import Event, Round
from pgspec.jobs.validate.search import Search
from pgspec.project.hooks import Hook, find_hooks
from pgspec.tla.trace import RawStep, Trace, annotate
from pgspec.tla.values import entries


@dataclass(frozen=True)
class LogEntry:
    text: str  # Such as Push(joined=1, nextidx=0)
    line: int  # In the recording


@dataclass(frozen=True)
class Thread:
    """One process, at the end of the longest prefix that the spec explains."""

    process: int
    actor: str
    log: tuple[LogEntry, ...]
    explained: int  # How many entries of the log
    waits_for: tuple[int, ...]  # Processes with unexplained events that surely came before its next one
    spec_label: str | None  # None if the spec has no such process
    allowed: tuple[str, ...]  # The steps that the spec could take instead
    c_place: str | None  # Of its next event's hook
    spec_place: str | None
    position: int = 0  # Of its next event in the round, by when the events ended

    @property
    def next_event(self) -> LogEntry | None:
        return self.log[self.explained] if self.explained < len(self.log) else None


@dataclass(frozen=True)
class Rejection:
    round: int
    line: int  # Where the round ends in the recording
    events: int
    prefix: Trace  # The longest that the spec explains
    threads: tuple[Thread, ...]
    memory: tuple[str, ...]  # How the final memory differs, if every event is explained
    damage: str | None  # What the C's own checks said
    exhaustive: bool = True  # If not, only the likeliest orders were tried, and a longer prefix may exist.
    omitted: tuple[str, ...] = ()  # The safeguards that the C was told to leave out
    explored: Explored | None = None  # If the round ran on the weak memory of `explore`

    @property
    def at_fault(self) -> list[Thread]:
        """Those whose next event the spec refuses; if there is none, those whose log ends too soon.

        The first is the one that diverged. A thread that the spec has blocked was only let go by it.
        """
        refused = [thread for thread in self.threads if thread.next_event and not thread.waits_for]
        found = refused or [t for t in self.threads if not t.next_event and t.spec_label != "Done"]
        return sorted(found, key=lambda thread: (not thread.allowed, thread.position))

    @property
    def culprits_first(self) -> list[Thread]:
        others = sorted((t for t in self.threads if t not in self.at_fault), key=lambda t: not t.next_event)
        return [*self.at_fault, *others]

    @property
    def explained(self) -> int:
        return len(self.prefix.steps) - 1

    def to_json(self) -> dict[str, object]:
        threads = [
            {
                "process": thread.process,
                "next_event": thread.next_event and thread.next_event.text,
                "line": thread.next_event and thread.next_event.line,
                "waits_for": thread.waits_for,
                "spec_label": thread.spec_label,
                "allowed": thread.allowed,
                "c": thread.c_place,
                "spec": thread.spec_place,
            }
            for thread in self.threads
        ]
        return {
            "round": self.round,
            "events": self.events,
            "explained": self.explained,
            "threads": threads,
            "memory": self.memory,
            "damage": self.damage,
            "exhaustive": self.exhaustive,
        }


def _describe(event: Event, hooks: dict[str, Hook]) -> str:
    hook, values = hooks.get(event.label), list(map(str, event.values))
    if hook and hook.is_array:
        values = [f"{hook.names[0]}=[{', '.join(values)}]"]
    elif hook and len(hook.names) == len(values):
        values = [
            f"{name}={value}" if name else value for name, value in zip(hook.names, values, strict=True)
        ]
    return f"{event.label}({', '.join(values)})" if event.values else event.label


def _prefix(search: Search, round_: Round, raw: list[RawStep]) -> Trace:
    """The search's behaviour without the search's own variables, and with the spec's labels."""

    def spec_state(step: RawStep) -> dict[str, Any]:
        return {name: value for name, value in step.state.items() if not name.startswith("pgspec")}

    steps = [RawStep(None, None, spec_state(raw[0]))]
    for before, after in pairwise(raw):
        cursors: Any = zip(before.state["pgspecCursor"], after.state["pgspecCursor"], strict=True)  # type: ignore[arg-type]
        event = next(round_.events[old - 1] for old, new in cursors if old != new)
        steps.append(RawStep(event.label, None, spec_state(after)))
    mechanism = search.mechanism
    algorithm = mechanism.sources.algorithm
    return Trace(
        steps=annotate(steps, mechanism.sources, mechanism.project.root),
        model=mechanism.name,
        constants=search.constants,
        process_locals=tuple(algorithm.process_locals) if algorithm else (),
    )


def _memory_differences(round_: Round, in_spec: dict[str, tuple[int, ...]]) -> tuple[str, ...]:
    in_c = dict(round_.shared)
    return tuple(
        f"{name} ends as {list(in_c.get(name, ()))} in the C and {list(in_spec.get(name, ()))} in the spec"
        for name in sorted(in_c.keys() | in_spec.keys())
        if in_c.get(name, ()) != in_spec.get(name, ())
    )


def diagnose(search: Search, round_: Round, explained: int, hinted: bool) -> Rejection:
    output = search.follow(round_, explained, hinted)
    raw = output.steps[:-1]
    mechanism, hooks = search.mechanism, find_hooks(search.mechanism)
    labels, algorithm = mechanism.sources.labels, mechanism.sources.algorithm
    spec_file = algorithm and algorithm.path.relative_to(mechanism.project.root).as_posix()
    cursors: Any = entries(raw[-1].state["pgspecCursor"])
    at_label: Any = entries(raw[-1].state["pc"])
    started_at: Any = entries(raw[0].state["pc"])
    allowed: list[Any] = output.noted("allowed")

    def thread(process: int) -> Thread:
        positions = [at for at, event in enumerate(round_.events, start=1) if event.process == process]
        cursor = cursors.get(process, len(round_.events) + 1)
        pending = cursor <= len(round_.events)
        must_follow = round_.orders[cursor - 1].after if pending else frozenset()
        hook = hooks.get(round_.events[cursor - 1].label) if pending else None
        label, first = at_label.get(process), labels.get(started_at.get(process))
        return Thread(
            process=process,
            actor=first.actor(str(process)) if first else f"Process {process}",
            log=tuple(
                LogEntry(_describe(round_.events[at - 1], hooks), round_.lines[at - 1]) for at in positions
            ),
            explained=sum(at < cursor for at in positions),
            waits_for=tuple(sorted(other for other, back in must_follow if cursors[other] <= cursor - back)),
            spec_label=label,
            allowed=tuple(
                dict.fromkeys(
                    _describe(Event(p, label, values), hooks) for p, values in allowed if p == process
                )
            ),
            c_place=f"{hook.file}:{hook.line}" if hook else None,
            spec_place=f"{spec_file}:{labels[label].line}" if label in labels else None,
            position=cursor,
        )

    processes = sorted(at_label.keys() | {event.process for event in round_.events})
    rejection = Rejection(
        round_.number,
        round_.line,
        len(round_.events),
        _prefix(search, round_, raw),
        tuple(map(thread, processes)),
        (),
        round_.damage,
        exhaustive=not hinted,
        omitted=search.recording.omit,
        explored=round_.explored,
    )
    if explained < len(round_.events) or set(at_label.values()) != {"Done"}:
        return rejection
    shared: Any = output.noted("shared")[0][0]
    return replace(rejection, memory=_memory_differences(round_, dict(shared)))
