from dataclasses import replace

from conftest import CATALOGUE, copy_mechanism, edit

from pgspec.base.errors import Status
from pgspec.jobs.ask.needs import find_needs
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.project.mechanism import Mechanism
from pgspec.views.answers import needs_notes, needs_rows


def table(needs):
    return {(need.safeguard, need.memory): need.verdict for need in needs}


def test_a_barrier_is_needed_only_on_weak_memory_and_an_unused_test_is_not_reached(warm_bench, monkeypatch):
    monkeypatch.setattr(Mechanism, "safeguards", ["write-barrier", "bank-switch"])
    needs = find_needs(warm_bench, CATALOGUE.model("clog/extra-waits"), {})
    assert needs_rows(needs) == [
        ["safeguard", "sc", "tso", "weak", ""],
        ["write-barrier", "not needed", "not needed", "needed: LinkResetOnReturn", ""],
        ["bank-switch", "not reached", "not reached", "not reached", "but see clog/no-bank-switch"],
    ]


def test_needed_is_an_answer_with_a_trace(pgspec):
    run = pgspec("needs", "walskip/mended", "--set", "NPages=1", "--json")
    assert run.status == 0
    assert {each["safeguard"]: each["verdict"] for each in run.results}["sync-at-commit"] == "needed"
    assert "sync-at-commit, the rule that" in pgspec("show", run.results[0]["trace"]).out


def test_a_model_that_fails_anyway_shows_no_need(warm_bench):
    needs = find_needs(warm_bench, CATALOGUE.model("walskip/fake-lsn"), {})
    assert {(need.verdict, need.status) for need in needs} == {("undecided", Status.UNDECIDED)}
    assert "is violated with none of these omitted" in needs[0].problem


def test_a_run_that_is_cut_short_is_undecided(bench):
    needs = find_needs(replace(bench, timeout=0.01, use_cache=False), CATALOGUE.model("walskip/mended"), {})
    assert set(table(needs).values()) == {"undecided"}


def test_an_omission_that_tlc_cannot_evaluate_is_undecided_and_spoils_no_other(tmp_path):
    root = copy_mechanism("latch", tmp_path / "project")
    edit(root / "specs/Latch.tla", "ASSUME EveryoneWorks", 'ASSUME Has("recheck")\nASSUME EveryoneWorks')
    bench = Workbench(Project(root), out=tmp_path)
    needs = find_needs(bench, bench.catalogue.model("latch/weak"), {"Memory": "tso", "NPosts": "2"})
    assert [need.verdict for need in needs] == [*["needed"] * 4, "undecided"]
    assert "Under tso, only these are reordered: work, is_set, maybe_sleeping." in needs_notes(needs)


def test_a_doubt_about_the_memory_model_is_neither_a_need_nor_a_pass(tmp_path, monkeypatch):
    root = copy_mechanism("latch", tmp_path / "project")
    edit(root / "models/latch/weak.cfg", "NoLostWakeup", "Doubt NoLostWakeup")
    edit(root / "models/latch/MCLatch.tla", "IdleActions ==", 'Doubt == pc[1] = "Post"\nIdleActions ==')
    monkeypatch.setattr("pgspec.jobs.ask.needs.LOADS_IN_ORDER", "Doubt")
    monkeypatch.setattr(Mechanism, "safeguards", ["set-barrier", "recheck"])
    bench = Workbench(Project(root), out=tmp_path)
    barrier, recheck = find_needs(bench, bench.catalogue.model("latch/weak"), {"Memory": "sc"})
    assert barrier.verdict == "undecided" and "a store could pass a load" in barrier.problem
    assert (recheck.verdict, recheck.check.violated) == ("needed", "NoLostWakeup")
