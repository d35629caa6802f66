"""Paths that together take every edge of a graph."""

from collections import deque
from collections.abc import Iterator

from pgspec.engines.tlc.graph import Graph


def _further_steps(graph: Graph, leaving: list[list[int]], path: list[int]) -> list[int]:
    """Memory does not show where a process will go next, so a wrong turn shows only at its next step."""
    steps, state = [], graph.edges[path[-1]].target
    for process in dict.fromkeys(graph.edges[number].process for number in reversed(path)):
        step = next((number for number in leaving[state] if graph.edges[number].process == process), None)
        if step is not None:
            steps.append(step)
            state = graph.edges[step].target
    return steps


def cover(graph: Graph) -> Iterator[list[int]]:
    """Paths from the initial state, as edge numbers, that together take every reachable edge.

    Each goes the shortest way to an edge that is still untaken, then on for as long as there are more.
    It ends with a further step of each process that took one of those.
    """
    leaving: list[list[int]] = [[] for _ in graph.states]
    for number, edge in enumerate(graph.edges):
        leaving[edge.source].append(number)
    untaken = [list(edges) for edges in leaving]

    way_in: dict[int, int | None] = {0: None}
    queue = deque([0])
    while queue:
        for number in untaken[queue.popleft()]:
            if (target := graph.edges[number].target) not in way_in:
                way_in[target] = number
                queue.append(target)

    for start in way_in:
        if not untaken[start]:
            continue
        prefix, state = [], start
        while (step := way_in[state]) is not None:
            prefix.append(step)
            state = graph.edges[step].source
        while untaken[start]:
            path, state = prefix[::-1], start
            while untaken[state]:
                path.append(untaken[state].pop())
                state = graph.edges[path[-1]].target
            yield path + _further_steps(graph, leaving, path[len(prefix) :])


def along_trace(graph: Graph) -> list[int]:
    """The one path of a graph that was exported along a trace."""
    forward = {edge.source: n for n, edge in enumerate(graph.edges) if edge.target == edge.source + 1}
    return [forward[state] for state in range(len(graph.states) - 1)]
