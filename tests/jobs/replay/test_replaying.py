"""Replay must notice every way in which the C can stray from the spec."""

import random

import pytest
from conftest import CATALOGUE, ROOT, edit

from pgspec.base.errors import InputError, Status, ToolError
from pgspec.engines.tlc.graph import Edge, Graph, State
from pgspec.engines.tlc.running import run_tlc
from pgspec.jobs.replay import replaying
from pgspec.jobs.replay.cover import cover
from pgspec.jobs.replay.export import export_graph
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.tla.itf import load_trace


@pytest.mark.parametrize("seed", range(20))
def test_the_cover_is_paths_that_take_every_edge(seed):
    dice = random.Random(seed)
    ends = [(dice.randrange(state), state) for state in range(1, 30)]
    ends += [(dice.randrange(30), dice.randrange(30)) for _ in range(60)]
    graph = Graph([State((), {}) for _ in range(30)], [Edge(*pair, 1, "A", ()) for pair in ends])
    paths = list(cover(graph))
    assert {edge for path in paths for edge in path} == set(range(len(ends)))
    for path in paths:
        assert [ends[edge][0] for edge in path] == [0, *(ends[edge][1] for edge in path[:-1])]


def test_a_path_shows_where_its_last_step_leads():
    """Two edges meet, and either could leave the C at the wrong label."""
    edges = [Edge(0, 1, 1, "Test", (0,)), Edge(0, 1, 1, "Test", (1,)), Edge(1, 2, 1, "Next", ())]
    assert sorted(cover(Graph([State((), {}) for _ in range(3)], edges))) == [[0, 2], [1, 2]]


def test_a_graph_that_lacks_a_state_is_refused(bench, monkeypatch):
    def skipping_a_state(bench, job, take):
        notes = []
        run = run_tlc(bench, job, notes.append)
        starts = [at for at, note in enumerate(notes) if r"\"state\"" in note]
        for note in notes[: starts[1]] + notes[starts[2] :]:
            take(note)
        return run

    monkeypatch.setattr("pgspec.jobs.replay.export.run_tlc", skipping_a_state)
    with pytest.raises(ToolError, match="but printed"):
        export_graph(bench, CATALOGUE.model("clog/termination"))


@pytest.fixture(scope="module")
def subxids_graph():
    return export_graph(Workbench(Project(ROOT)), CATALOGUE.model("clog/subxids"))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "clog/clog.c",
            "STEP(Detach, head)",
            "STEP(Detach, head + 1)",
            "the spec takes Detach(2), but the C takes Detach(3)",
        ),
        (
            "clog/clog.c",
            "proc->clogGroupMemberXid = xid;",
            "proc->clogGroupMemberXid = 1;",
            "memberXid[2] is 1 in the C and 4 in the spec",
        ),
        ("clog/clog.c", "PGSemaphoreLock(&proc->sem);", "", "the spec is blocked, but the C takes Sleep()"),
        (
            "clog/clog.c",
            "STEP(Announce);",
            "PGSemaphoreLock(&proc->sem);",
            "the spec takes Announce(), but the C is blocked",
        ),
        ("runtime/semaphore.c", "WakeAll(&sem->count);", "", "the spec takes Sleep(), but the C is blocked"),
        (
            "clog/driver.c",
            "RunBackend(&xact->procs[self]);",
            "RunBackend(&xact->procs[self]), STEP(Post);",
            "the spec has finished, but the C takes Post()",
        ),
        ("clog/driver.c", "proc->updatesApplied = 0;", "", "has had two updates"),
    ],
)
def test_a_change_to_the_c_is_a_mismatch(own_project, subxids_graph, monkeypatch, file, old, new, message):
    monkeypatch.setattr(replaying, "export_graph", lambda *_: subxids_graph)
    edit(own_project / "c_reference" / file, old, new)
    bench = Workbench(Project(own_project))
    result = replaying.replay_model(bench, bench.catalogue.model("clog/subxids"))
    assert result.status is Status.UNEXPECTED
    assert result.mismatches > 0
    assert result.edges_replayed < result.edges
    assert message in result.finding.message


def test_a_counterexample_that_the_c_does_not_notice_fails(pgspec, own_project):
    run = pgspec("replay", "clog/skip-wait", "--json", cwd=own_project)
    assert (run.status, run.result["mismatches"]) == (0, 0)
    assert run.result["edges_replayed"] == run.result["edges"]
    assert "semaphore ends at 1, not 0" in run.result["damage"]

    edit(own_project / "c_reference/clog/driver.c", ".sem) == strays[b]", ".sem) >= strays[b]")
    run = pgspec("replay", "clog/skip-wait", cwd=own_project)
    assert run.status == 1
    assert "the C sees no damage" in run.out and "then EndRound" in run.out


def test_a_trace_of_another_design_does_not_fit(bench):
    trace = load_trace(ROOT / "traces/clog/subxid-mismatch.itf.json")
    with pytest.raises(InputError, match="is not a step of clog/subxids"):
        export_graph(bench, CATALOGUE.model("clog/subxids"), along=trace)


def test_a_graph_on_weak_memory_cannot_be_replayed(pgspec):
    run = pgspec("replay", "clog/barrier-weak")
    assert run.status == 2
    assert "only a counterexample is replayed" in run.err


def test_a_changed_model_is_replayed_along_its_counterexample_or_its_graph(pgspec):
    broken = pgspec("replay", "walskip/mended", "--set", "Omit=sync-at-commit", "--json").result
    assert broken["as_expected"] and broken["counterexample"] and broken["damage"]
    small, smaller = (
        pgspec("replay", "walskip/small", "--set", "NPages=1", "--set", f"NAfter={n}", "--json").result
        for n in (2, 1)
    )
    assert small["edges"] == small["edges_replayed"] > smaller["edges"] == smaller["edges_replayed"] > 0
    assert "name those" in pgspec("replay", "walskip", "--set", "NPages=1").err


def test_a_stored_trace_is_replayed(pgspec):
    result = pgspec("replay", ROOT / "traces/clog/skip-wait.itf.json", "--json").result
    assert result["as_expected"] and "semaphore ends at 1" in result["damage"]
