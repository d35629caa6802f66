import pytest
from conftest import CATALOGUE, ROOT, write_spec

from pgspec.base.errors import InputError
from pgspec.jobs.ask.reach import reach
from pgspec.jobs.check.targets import Target
from pgspec.project.folders import Project

COUNTER = r"""
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x < 6 /\ x' \in {x + 1, x + 3}
Small == x < 2
"""


@pytest.fixture
def counter(tmp_path):
    """Its own invariant and its deadlock come before most goals."""
    return Target.of_file(
        write_spec(tmp_path, COUNTER, "INIT Init NEXT Next INVARIANT Small"), None, [], Project(ROOT)
    )


@pytest.mark.parametrize(
    ("expression", "way"),
    [
        ("x = 8", [0, 1, 2, 5, 8]),
        ("TRUE", [0]),
        ("x = 3 /\\ x' = 4", [0, 3, 4]),
        ("~ENABLED Next", [0, 3, 6]),
        ("/\\ \\/ x = 6\r\n   \\/ x = 1\r\n/\\ x > 1 \\* Not the first", [0, 3, 6]),
        ("x = 9", None),
        ("x' < x", None),
    ],
)
def test_the_shortest_way_or_that_there_is_none(warm_bench, counter, expression, way):
    result = reach(warm_bench, counter, expression)
    assert (result.verdict, result.status) == ("reachable" if way else "unreachable", 0)
    assert (result.trace and [step.state["x"] for step in result.trace.steps]) == way
    assert way or result.check.distinct_states == 9


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("x =", "not one TLA"),
        ("FALSE\nPgspecNever == TRUE\n====", "not one TLA"),
        ("FALSE ASSUME FALSE", "not one TLA"),
        ("FALSE (*", "not one TLA"),
        ("<>(x = 1)", "is temporal"),
        ("Smal", "the expression: there is no name 'Smal'; did you mean 'Small'"),
        ("x + 1", "the expression: it is not true or false$"),
        ("x" * 10_001, "limit of 10,000"),
    ],
)
def test_a_bad_expression_is_refused(warm_bench, counter, expression, message):
    with pytest.raises(InputError, match=message):
        reach(warm_bench, counter, expression)


def test_constants_that_the_spec_does_not_allow_are_no_answer(warm_bench):
    target = Target.of_model(CATALOGUE.model("clog/subxids")).with_settings({"NBackends": "0"})
    with pytest.raises(InputError, match="does not allow these constants"):
        reach(warm_bench, target, "FALSE")


def test_a_witness_is_told_drawn_and_replayed(pgspec, tmp_path):
    run = pgspec("reach", "clog/subxids", "SavepointRollback", "-o", "way.html")
    assert run.status == 0 and "Yes, in 1 step and no fewer" in run.out and "1. Backend 1 asks" in run.out
    assert "Can this happen: SavepointRollback?" in (tmp_path / "way.html").read_text()
    found = pgspec(
        "reach", "clog/subxids", "FailedCas", "--set", "NBackends=3", "--set", "NTxns=3", "--json"
    ).result
    assert (found["verdict"], found["constants"]["NBackends"]) == ("reachable", 3)
    replayed = pgspec("replay", found["trace"], "--json").result
    assert (replayed["as_expected"], replayed["edges_replayed"]) == (True, found["steps"])


def test_a_search_that_is_cut_short_is_undecided(pgspec):
    run = pgspec("reach", "clog/group", "FALSE", "--timeout", "0.05", "--json")
    assert (run.status, run.result["verdict"]) == (3, "undecided")
