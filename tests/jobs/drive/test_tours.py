from hypothesis import given
from hypothesis import strategies as st

from pgspec.engines.tlc.graph import Edge, Graph, State
from pgspec.jobs.drive.tours import Tours, sampled


@st.composite
def graphs(draw):
    """Every state is reachable, and there may be cycles."""
    size = draw(st.integers(2, 12))
    pairs = [(draw(st.integers(0, state - 1)), state) for state in range(1, size)]
    pairs += draw(st.lists(st.tuples(*[st.integers(0, size - 1)] * 2), max_size=20))
    return Graph([State((), {}) for _ in range(size)], [Edge(*pair, 1, f"To{pair[1]}", ()) for pair in pairs])


@given(graphs())
def test_tours_are_paths_from_the_start_that_take_every_edge(graph):
    paths = list(Tours(graph))
    for path in paths:
        edges = [graph.edges[number] for number in path]
        assert [edge.source for edge in edges] == [0, *(edge.target for edge in edges[:-1])]
    assert {number for path in paths for number in path} == set(range(len(graph.edges)))


@given(graphs())
def test_a_sample_as_large_as_the_labels_takes_them_all(graph):
    labels = {edge.label for edge in graph.edges}
    paths = sampled(graph, list(Tours(graph)), len(labels))
    assert len(paths) <= len(labels)
    assert {graph.edges[number].label for path in paths for number in path} == labels
