"""A recorded round: its events, and what is known of their order."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from operator import attrgetter
from statistics import median_low
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, msgpack

from pgspec.jobs.validate.explored import Explored

MAX_PROCESS = 4096
MAX_INTEGER = 2**31 - 1  # TLC's
MAX_REPAIRS = 8  # Of a round's likeliest sequence, before it is left to a search
# The counter is read without a fence, so a cache miss can outlast its step. In typical steps:
BLUR = 8

Int64 = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Pair = tuple[Int64, Int64]
Shared = frozenset[tuple[str, tuple[int, ...]]]


class Event(NamedTuple):
    process: int
    label: str
    values: tuple[int, ...]


class LoggedEvent(Struct, gc=False, omit_defaults=True):
    """An event's line in a recording."""

    process: Annotated[int, Meta(ge=1, le=MAX_PROCESS)]
    step: str
    values: tuple[Annotated[int, Meta(ge=-MAX_INTEGER, le=MAX_INTEGER)], ...] = ()
    after: tuple[Pair, ...] = ()  # (clock, tick) that it observed
    before: tuple[Pair, ...] = ()  # (clock, tick) that it published
    time: Pair = (0, 0)  # When it began and ended, by the cycle counter


class EventNumbers(dict[tuple[int, str, tuple[int, ...]], int]):
    """Numbers events as they are met, so that a million of them take little room."""

    def __missing__(self, event: tuple[int, str, tuple[int, ...]]) -> int:
        return self.setdefault(event, len(self))


class Order(NamedTuple):
    """Where an event may go. Distances are in positions of Round.events."""

    gap: int  # To the same process's next event, or past the end
    slack: int  # How many of the events just before it the cycle counter cannot tell from it. Only a hint.
    after: frozenset[tuple[int, int]]  # (process, distance back) of events that surely came first


_shared_order = lru_cache(maxsize=2**16)(Order)


@dataclass(frozen=True)
class Round:
    """Laid out for a search of its orders."""

    number: int
    line: int  # Of the line that ends it
    events: tuple[Event, ...]  # In the order in which they ended, which keeps each process's own
    orders: tuple[Order, ...]
    lines: Sequence[int]
    shared: Shared  # Memory at its end
    damage: str | None
    explored: Explored | None = None

    def first_positions(self, processes: int) -> tuple[int, ...]:
        """Counted from 1; past the end for a process with no event."""
        first = {
            event.process: position for position, event in reversed(list(enumerate(self.events, start=1)))
        }
        return tuple(first.get(process, len(self.events) + 1) for process in range(1, processes + 1))


def _predecessors(log: Sequence[LoggedEvent]) -> tuple[tuple[int, ...], ...]:
    """For each event, the latest event of each other process that published a tick up to one it observed.

    What the process's own earlier events already imply is left out.
    """
    marks = defaultdict(list)
    for index, entry in enumerate(log):
        for clock, tick in entry.before:
            marks[clock].append((tick, False, index))
        for clock, tick in entry.after:
            marks[clock].append((tick, True, index))

    found: dict[int, list[int]] = defaultdict(list)
    for clock_marks in marks.values():
        latest: dict[int, int] = {}
        for _, observes, index in sorted(clock_marks):
            if observes:
                found[index] += latest.values()
            elif index > latest.get(process := log[index].process, -1):
                latest[process] = index

    result: list[tuple[int, ...]] = [()] * len(log)
    known: dict[tuple[int, int], int] = {}
    for index in sorted(found):
        process, news = log[index].process, []
        for earlier in sorted(found[index], reverse=True):
            other = log[earlier].process
            if other != process and earlier > known.get((process, other), -1):
                known[process, other] = earlier
                news.append(earlier)
        result[index] = tuple(news)
    return tuple(result)


def _too_early(log: Sequence[LoggedEvent], indexes: Sequence[int]) -> list[int]:
    """Events that observe a tick before it is published. It finds some, if there are any."""
    early = []
    observed: dict[int, tuple[int, int]] = {}  # By clock: the greatest tick, and who saw it
    for index in indexes:
        entry = log[index]
        for clock, tick in entry.before:
            if clock in observed and tick <= observed[clock][0]:
                early.append(observed[clock][1])
        for clock, tick in entry.after:
            if clock not in observed or tick > observed[clock][0]:
                observed[clock] = tick, index
    return early


def _likeliest(log: Sequence[LoggedEvent]) -> list[int] | None:
    """The log's indexes in an order that keeps each process's own, and the clocks'.

    A step takes effect as it begins, unless the clocks show that it was held up. Then it does so as it ends.
    """
    times, processes = [entry.time[0] for entry in log], [entry.process for entry in log]
    for _ in range(MAX_REPAIRS):
        indexes = sorted(range(len(log)), key=times.__getitem__)
        if not (early := _too_early(log, indexes)):
            return indexes if sorted(indexes, key=processes.__getitem__) == list(range(len(log))) else None
        for index in early:
            times[index] = log[index].time[1]
    return None


_event_of = attrgetter("process", "step", "values")


class LoggedRound:
    """As it was read. Most rounds need no search, so what that takes is worked out on demand."""

    def __init__(
        self,
        log: list[LoggedEvent],
        lines: Sequence[int],
        numbers: EventNumbers,
        ending: tuple[int, int, Shared, str | None],
        explored: Explored | None = None,
    ) -> None:
        self.number, self.line, self.shared, self.damage = ending
        self.explored = explored
        processes = [entry.process for entry in log]
        by_process = sorted(range(len(log)), key=processes.__getitem__)
        log = [log[index] for index in by_process]
        self._packed, self._lines = msgpack.encode(log), array("q", [lines[index] for index in by_process])

        events = array("I", map(numbers.__getitem__, map(_event_of, log)))
        self.length = len(log)
        ending_text = repr((sorted(self.shared), self.damage)).encode()
        self.content = sha256(sha256(events).digest() + ending_text).digest()  # Of all but the order
        indexes = _likeliest(log)
        # The likeliest sequence of its events, by their numbers. It respects all that is known of the order.
        self.sequence = None if indexes is None else array("I", map(events.__getitem__, indexes))

    def _log(self) -> list[LoggedEvent]:
        return msgpack.decode(self._packed, type=list[LoggedEvent])

    @cached_property
    def predecessors(self) -> tuple[tuple[int, ...], ...]:
        return _predecessors(self._log())

    def arrange(self) -> Round:
        log = self._log()
        # A counter can jump back when a thread moves to another CPU.
        ended = [entry.time[1] for entry in log]
        for index in range(1, len(log)):
            if log[index].process == log[index - 1].process:
                ended[index] = max(ended[index], ended[index - 1])
        indexes = sorted(range(len(log)), key=ended.__getitem__)
        position = {index: at for at, index in enumerate(indexes)}
        ended.sort()
        blur = BLUR * median_low([entry.time[1] - entry.time[0] for entry in log] or [0])

        orders = []
        for at, index in enumerate(indexes):
            has_next = index + 1 < len(log) and log[index + 1].process == log[index].process
            gap = (position[index + 1] if has_next else len(log)) - at
            slack = max(0, at - bisect_left(ended, log[index].time[0] - blur))
            after = frozenset(
                (log[other].process, at - position[other]) for other in self.predecessors[index]
            )
            orders.append(_shared_order(gap, slack, after))
        events = tuple(Event(*_event_of(log[index])) for index in indexes)
        lines = [self._lines[index] for index in indexes]
        return Round(
            self.number, self.line, events, tuple(orders), lines, self.shared, self.damage, self.explored
        )
