"""Paths that take every edge, few and long, since a backend cannot be put back to an earlier state."""

import random
from collections import deque
from collections.abc import Callable, Iterator

from pgspec.engines.tlc.graph import Graph


class Tours:
    def __init__(self, graph: Graph) -> None:
        self._edges = graph.edges
        self._leaving: list[list[int]] = [[] for _ in graph.states]
        for number, edge in enumerate(graph.edges):
            self._leaving[edge.source].append(number)
        self._way_in: dict[int, int | None] = {0: None}
        self._search(self._way_in, lambda _: False, set())

    def _search(
        self, way_in: dict[int, int | None], is_goal: Callable[[int], bool], dead: set[int]
    ) -> int | None:
        queue = deque(way_in)
        while queue:
            if is_goal(state := queue.popleft()):
                return state
            for number in self._leaving[state]:
                if (target := self._edges[number].target) not in way_in and target not in dead:
                    way_in[target] = number
                    queue.append(target)
        return None

    def _back(self, way_in: dict[int, int | None], state: int) -> list[int]:
        path = []
        while (number := way_in[state]) is not None:
            path.append(number)
            state = self._edges[number].source
        return path[::-1]

    def to(self, state: int) -> list[int]:
        return self._back(self._way_in, state)

    def onward(self, state: int) -> list[int]:
        """Until no process can get further, or a state would come again."""
        path, seen = [], {state}
        while fresh := [number for number in self._leaving[state] if self._edges[number].target not in seen]:
            path.append(fresh[0])
            seen.add(state := self._edges[fresh[0]].target)
        return path

    def __iter__(self) -> Iterator[list[int]]:
        """Each goes from one untaken edge to the nearest next."""
        untaken = [list(edges) for edges in self._leaving]
        spent: set[int] = set()  # No untaken edge can be reached from these.
        for start in self._way_in:
            while untaken[start]:
                path, state = self.to(start), start
                while True:
                    way_in: dict[int, int | None] = {state: None}
                    if (goal := self._search(way_in, lambda each: bool(untaken[each]), spent)) is None:
                        spent.update(way_in)
                        break
                    path += [*self._back(way_in, goal), untaken[goal].pop()]
                    state = self._edges[path[-1]].target
                yield path + self.onward(state)


def sampled(graph: Graph, paths: list[list[int]], size: int) -> list[list[int]]:
    """A seeded choice. Those that take a label with values not yet seen come first."""
    seen: set[tuple[str, tuple[int, ...]]] = set()

    def is_stale(path: list[int]) -> bool:
        before = len(seen)
        seen.update((graph.edges[number].label, graph.edges[number].values) for number in path)
        return len(seen) == before

    return sorted(random.Random(0).sample(paths, len(paths)), key=is_stale)[:size]
