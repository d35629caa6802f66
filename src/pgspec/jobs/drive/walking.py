"""Taking the backends along paths, and holding the server against the spec after each step."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from pgspec.base.errors import InputError
from pgspec.base.files import shown
from pgspec.engines.postgres.session import QueryError
from pgspec.engines.tlc.graph import Edge, Graph
from pgspec.jobs.drive.backend import Backend, Blocked, Halted, Move, Returned
from pgspec.jobs.drive.comparing import Comparison, Mismatch
from pgspec.jobs.drive.stage import Memory, Stage
from pgspec.jobs.drive.stops import Directions, Stop, directions
from pgspec.project.server_binding import Label, ServerBinding
from pgspec.tla.values import Value

WATCHPOINTS = 4  # As x86 has


class Walker:
    def __init__(
        self, stage: Stage, binding: ServerBinding, graph: Graph, constants: dict[str, Value]
    ) -> None:
        self._stage, self._binding, self._graph, self._constants = stage, binding, graph, constants
        self._cached = cache(self._filled)
        self.taken: set[int] = set()
        self.unmoved: set[int] = set()  # Edges on which the backend stood still,
        self.played: set[int] = set()  # and those that the extension took for it
        self.tried: set[tuple[int, int]] = set()  # Each state, with a process that was seen to wait in it
        self.put_off: set[tuple[int, int]] = set()  # Those that could not be tried in passing
        self.steps: list[Edge] = []  # Of this path so far
        self.comparison = Comparison(stage, graph.states[0].shared)
        self._owed: dict[int, str] = {}  # The answers that calls under way must give
        self._early: set[int] = set()  # Whose next call has begun, to see that it waits
        self._queued: set[int] = set()

    @property
    def way(self) -> tuple[str, ...]:
        return tuple(f"{edge.process}:{edge.label}" for edge in self.steps)

    def _label(self, name: str) -> Label:
        if name not in self._binding.labels:
            raise InputError(
                f"this model takes the step {name}, which has no place here", shown(self._binding.path)
            )
        return self._binding.labels[name]

    def _filled(
        self, process: int, label: str, values: tuple[int, ...], changes: frozenset[str]
    ) -> Directions:
        step = {"process": process, "values": values, "changes": changes}
        return directions(label, self._label(label), self._constants | step)

    def _directions(self, edge: Edge) -> Directions:
        before, after = (self._graph.states[state].shared for state in (edge.source, edge.target))
        changes = frozenset(field for field in before if before[field] != after[field])
        return self._cached(edge.process, edge.label, edge.values, changes)

    def _words(self, stop: Stop, process: int) -> dict[str, tuple[str, int]]:
        words = enumerate(self._stage.words(stop.name), 1)
        return {word: (stop.name, index) for index, word in words if stop.means(index, process)}

    def _store(self, backend: Backend, stop: Stop, wanted: Memory) -> bool:
        """The compiler orders plain stores as it likes, so this waits until they have all been made."""
        changes = 0
        while differences := self.comparison.differences(wanted):
            if changes <= 1:  # Its first change tells the most.
                first = differences
            words = (
                self._words(stop, backend.process) if stop.name else self.comparison.differing_words(wanted)
            )
            try:
                backend.watch("watch", dict(islice(words.items(), WATCHPOINTS)))
            except Halted as halted:
                raise Mismatch(f"{first}. The backend goes on, and {halted} before they are equal") from None
            self.comparison.look(backend.process)
            changes += 1
        return changes > 0

    def _run_to(self, backend: Backend, stop: Stop, wanted: Memory) -> bool:
        """Whether it has moved."""
        if not backend.in_call:
            raise Mismatch(f"the backend should {stop}, but its call has returned")
        if stop.verb == "stores":
            return self._store(backend, stop, wanted)
        try:
            if stop.verb == "enter":
                backend.enter(stop.name)
            elif stop.verb == "leave":
                backend.leave(stop.name)
            elif stop.verb == "access":
                backend.watch("awatch", self._words(stop, backend.process))
            else:
                backend.finish()
        except Halted as halted:
            raise Mismatch(f"the backend should {stop}, but it {halted}") from None
        self.comparison.look(backend.process)
        return True

    def _step(self, number: int) -> None:
        edge = self._graph.edges[number]
        process, label = edge.process, self._label(edge.label)
        backend, after = self._stage.backends[process], self._graph.states[edge.target]
        self.steps.append(edge)
        self._stage.moves.append(Move("step", (len(self.steps), process, edge.label)))
        if edge.source == edge.target:  # As in a write that never ends
            self.unmoved.add(number)
            return
        query, stops, returns, self.comparison.unsettled[process] = self._directions(edge)
        if query and process not in self._early:
            if backend.in_call:
                raise Mismatch("the backend should begin a call, but its last has not returned")
            self._stage.begin(process, query)
        self._early.discard(process)
        self._queued.discard(process)
        if returns:
            self._owed[process] = f"{self._owed.get(process, '')} {returns}".strip()
        moved = [self._run_to(backend, stop, after.shared) for stop in stops]
        if label.played:
            self.comparison.require(self._graph.states[edge.source].shared)
            self.played.add(number)
            self._stage.restore(after.shared)
            self.comparison.look(process)
        elif not any(moved):
            self.unmoved.add(number)
        self.comparison.require(after.shared)
        if not backend.in_call and (owed := self._owed.pop(process, backend.answer)) != backend.answer:
            raise Mismatch(f"the call returns {backend.answer} in the server, but {owed} in the spec")
        if backend.in_call and after.done[process - 1] and process not in self._binding.first:
            raise Mismatch("the process has ended in the spec, but the backend's call has not returned")

    def waiting(self, state: int) -> list[int]:
        at = self._graph.states[state]
        return [process for process, done in enumerate(at.done, 1) if not done and process not in at.ready]

    def _try_wait(self, state: int, process: int, rest: Sequence[int]) -> None:
        backend = self._stage.backends[process]
        edge = next((edge for number in rest if (edge := self._graph.edges[number]).process == process), None)
        query, stops, *_ = self._directions(edge) if edge else ("", ())
        if (edge and self._label(edge.label).untried) or not (backend.in_call or query):
            return
        if not backend.in_call:
            self._stage.begin(process, query)
            self._early.add(process)
        try:
            with suppress(Returned):
                if stops and stops[0].verb == "leave":
                    backend.leave(stops[0].name)
                else:
                    backend.finish()
        except Blocked as blocked:
            if "LWLock" in str(blocked):
                self._queued.add(process)
        else:
            raise Mismatch(f"process {process} must now wait in the spec, but its backend goes on")
        self.comparison.look(process)
        if differences := self.comparison.differences(self._graph.states[state].shared):
            raise Mismatch(f"process {process} must now wait, but goes on until {differences}")
        self.tried.add((state, process))

    def _try_waits(self, state: int, rest: Sequence[int], *, is_last: bool) -> None:
        """An LWLock wakes its queue in order and a spec does not, so two may queue only at a path's end."""
        for process in self.waiting(state):
            if (state, process) in self.tried:
                continue
            if self._queued - {process} and not is_last:
                self.put_off.add((state, process))
            else:
                self._try_wait(state, process, rest)

    def _reset(self) -> None:
        self._stage.drain()
        for each in (self._stage.moves, self.steps, self._owed, self._early, self._queued):
            each.clear()
        self._stage.restore(initial := self._graph.states[0].shared)
        self.comparison = Comparison(self._stage, initial)
        if not self.comparison.fields:
            raise InputError("Describe shows no field of the spec's Shared", shown(self._binding.extension))
        for process, label in self._binding.first.items():
            query, stops, *_ = directions(str(process), label, self._constants)
            self._stage.begin(process, query)
            for stop in stops:
                self._run_to(self._stage.backends[process], stop, initial)
        self.comparison.require(initial)

    def _take(self, number: int) -> None:
        try:
            self._step(number)
        except QueryError as error:
            raise Mismatch(f"the call fails with {error}") from None
        self.taken.add(number)

    def _worth_taking(self, path: Sequence[int]) -> int:
        """Its new edges, and the next step of whoever took one, which shows the way that it has turned."""
        labels = (self._label(self._graph.edges[number].label) for number in path)
        if any(label.played or label.returns for label in labels):
            return len(path)  # A call may need played steps to end, or have an answer to compare.
        length, unsure = 0, set()
        for done, number in enumerate(path, 1):
            if number not in self.taken:
                length = done
                unsure.add(self._graph.edges[number].process)
            elif (process := self._graph.edges[number].process) in unsure:
                length = done
                unsure.remove(process)
        return length

    def walk(self, path: Sequence[int], *, try_waits: bool = True) -> None:
        self._reset()
        length = self._worth_taking(path)
        for done, number in enumerate(path[:length], 1):
            self._take(number)
            if try_waits:
                self._try_waits(self._graph.edges[number].target, path[done:], is_last=done == length)

    def try_waits_after(self, path: Sequence[int], rest: Sequence[int]) -> None:
        self._reset()
        for number in path:
            self._take(number)
        self._try_waits(self._graph.edges[path[-1]].target, rest, is_last=True)
