"""`pgspec prove` on cores: what it proves, what it refuses, and how it says what is wrong."""

import json
import re
from contextlib import nullcontext

import pytest
from conftest import edit, needs_apalache, needs_tlaps

from pgspec.base.errors import InputError, ToolError
from pgspec.base.runner import Runner
from pgspec.engines.smt import deciding, solvers
from pgspec.engines.tlaps.running import find_tlaps, outcome
from pgspec.jobs.prove.cores import chosen_cores
from pgspec.jobs.prove.proving import prove, prove_theorem
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.project.scaffolding import add_mechanism
from pgspec.tla.itf import load_trace

SWAP = 'IF counter = old[b] \\/ ~Has("cas")'
READ = "old' = [old EXCEPT ![b] = counter] /\\ UNCHANGED <<counter, added>>"
CLAIM = "Safe == NoLostUpdate"


@pytest.fixture
def tally(tmp_path):
    """A project with only the starter, and a function that proves it after some edits of its core."""
    (tmp_path / "my prøject/specs").mkdir(parents=True)
    add_mechanism(project := Project(tmp_path / "my prøject"), "tally")

    def run(*edits, only=(), engine=None, file="TallyCore", **settings):
        for old, new in edits:
            edit(project.root / f"specs/core/{file}.tla", old, new)
        results = prove(run.bench(), ["tally"], settings, only, engine)
        return results[0] if len(results) == 1 else {result.obligation: result.verdict for result in results}

    run.root, run.bench = project.root, lambda: Workbench(project=project, out=tmp_path / "out")
    return run


def test_a_failure_names_the_action_and_quotes_the_clause(pgspec, tally):
    run = pgspec("prove", "tally", "--set", "Omit=cas", "--only", "inductive", "--json", cwd=tally.root)
    keys = ("verdict", "engine", "sizes", "action", "clause")
    assert (run.status, *map(run.result.get, keys)) == (1, "violated", "smt", "fixed", "Swap", "NoLostUpdate")
    assert "NoLostUpdate at specs/core/TallyCore.tla:19: counter = added" in run.result["problem"]
    assert "z3 on Swap: sat" in (tally.root / run.result["log"]).read_text()
    before, after = (step.state for step in load_trace(tally.root / run.result["trace"]).steps)
    assert before["counter"] == before["added"] and after["counter"] != after["added"]
    assert "NoLostUpdate is violated" in pgspec("show", run.result["trace"], cwd=tally.root).out


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("Init == counter = 0", "Init == counter = 1", {"initial"}),
        (CLAIM, "Safe == counter < 5", {"safe"}),
        (SWAP, "IF counter = old[b]", {"needs-cas"}),
        (
            "Next == \\E b \\in Backends :",
            "Next == \\E b \\in Backends \\ Backends :",
            {"not-vacuous", "needs-cas"},
        ),
        (CLAIM, f"{CLAIM} StartsRight == added = 0 StepsRight == [added' = added + 2]_added", {"refines"}),
        (CLAIM, f"{CLAIM} StartsRight == added = 1 StepsRight == [added' = added + 1]_added", {"initial"}),
    ],
)
def test_each_obligation_can_fail(tally, old, new, broken):
    verdicts = tally((old, new))
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "proved"} == dict.fromkeys(
        broken, "violated"
    )


def test_an_invariant_that_branches_before_its_types_are_known_is_refused(tally):
    two = "IsNat(counter) /\\ old \\in [Backends -> Nat]"
    types = f"IsNat(v) == v \\in Nat\nTypeOK == {two} /\\ IsNat(added)\nOld =="
    invariant = f"Inv == {two} /\\ IsNat(counter) /\\ (added = 0 \\/ added = 1)"
    with pytest.raises(InputError, match="Inv must begin with TypeOK"):
        tally(("TypeOK ==", types), ("Inv == TypeOK", invariant))


def test_nothing_is_proved_from_no_initial_state(tally):
    assert tally(("Init == counter = 0", "Init == counter = 0 /\\ counter = 1"))["not-vacuous"] == "undecided"


def test_an_assumption_that_bounds_the_size_is_no_proof_for_any(tally):
    assert tally(only=["safe"]).sizes == "any"
    result = tally(
        ("VARIABLES", "ASSUME \\A a, b, c \\in Backends : a = b \\/ b = c \\/ a = c\nVARIABLES"),
        only=["safe"],
    )
    assert (result.verdict, result.sizes) == ("proved", "fixed")


def test_what_fails_only_at_a_larger_size_is_undecided(tally):
    three = "Safe == \\A a, b, c \\in Backends : a = b \\/ b = c \\/ a = c"
    result = tally((CLAIM, three), only=["safe"])
    assert (result.verdict, result.clause, result.trace_path) == ("undecided", "Safe", None)
    assert [tally(only=["safe"], NBackends=size).verdict for size in "23"] == ["proved", "violated"]


def test_integers_have_no_limit(tally):
    assert (
        tally(
            (CLAIM, "Safe == 4294967296 = 2147483648 + 2147483647 + 1 /\\ 4294967296 > 0"), only=["safe"]
        ).verdict
        == "proved"
    )


def test_a_set_may_be_empty(tally):
    assert tally((CLAIM, "Safe == \\E b \\in Backends : TRUE"), only=["safe"]).verdict == "undecided"


@pytest.mark.parametrize(("omit", "verdict"), [({}, "proved"), ({"Omit": "cas"}, "violated")])
def test_to_go_by_clause_drops_no_goal(tally, monkeypatch, omit, verdict):
    monkeypatch.setattr(deciding, "MANY_GOALS", 0)
    assert tally(only=["inductive"], **omit).verdict == verdict


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_both_solvers_must_agree(tally, monkeypatch, solver):
    monkeypatch.setattr(deciding, "MANY_GOALS", 0)
    for openings in (solvers.OPENINGS, solvers.BRIEF_OPENINGS):
        monkeypatch.setitem(openings, solver, re.sub(r"rlimit \d+", "rlimit 1", openings[solver]))
    result = tally(only=["inductive"])
    assert result.verdict == "undecided"
    assert f"{solver} answers unknown in Read" in result.problem


@pytest.mark.parametrize(
    ("old", "new", "obligation"),
    [
        (SWAP, "IF [n \\in 0..3 |-> n][counter] = old[b]", "inductive"),
        (CLAIM, "Safe == LET f == [n \\in 0..3 |-> n] IN f[counter] = f[counter]", "safe"),
        ("/\\ NoLostUpdate\n", "/\\ NoLostUpdate /\\ [n \\in 0..3 |-> TRUE][counter]\n", "inductive"),
        ("Init == counter = 0", "Init == counter = [n \\in 1..3 |-> 0][0]", "initial"),
    ],
)
def test_a_function_outside_its_domain_proves_nothing(tally, old, new, obligation):
    result = tally((old, new), only=[obligation])
    assert result.verdict == "violated"
    assert re.search(r"outside its domain at .*TallyCore.tla:\d+", result.problem)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (CLAIM, "Safe == counter = CHOOSE n \\in Nat : n = added", "20: .*outside the fragment: CHOOSE"),
        (CLAIM, "Safe == counter * 2 = added", "20: .*outside the fragment"),
        (CLAIM, "Safe == \\A n : n = n", "20: .*outside the fragment"),
        (CLAIM, "Safe == <<counter>> = <<added>>", "20: .*outside the fragment"),
        (CLAIM, "Safe == \\A some \\in SUBSET Backends : TRUE", "20: .*outside the fragment"),
        (CLAIM, "RECURSIVE F(_) F(n) == F(n) Safe == F(1)", "20: this is recursive"),
        (CLAIM, "Safe == \\A b \\in Backends : b # counter", "20: this mixes the sorts"),
        (CLAIM, "Safe == nothing", "20: SANY: .*nothing"),
        (CLAIM, "Safe == (", r"\d+: SANY"),
        (CLAIM, "", " the core defines no Safe"),
        (READ, "old' = old /\\ UNCHANGED counter", r"\d+: this can leave added' without a value"),
        (READ, "old' = old /\\ counter' >= counter /\\ UNCHANGED added", "29: counter' has no value here"),
        (" /\\ added \\in Nat", "", "24: TypeOK must say added"),
        ("Inv == TypeOK /\\ NoLostUpdate", "Inv == NoLostUpdate", "44: Inv must begin with TypeOK"),
        ("\nSafeguards", "ASSUME 1 > 2\nSafeguards", "7: this assumption is false"),
    ],
)
def test_what_is_outside_the_fragment_is_refused_with_its_line(tally, old, new, message):
    with pytest.raises(InputError, match=rf"TallyCore\.tla:{message}"):
        tally((old, new))


def test_verify_caches_only_a_theorem_that_is_proved(tally):
    def theorem():
        mechanism = (bench := tally.bench()).catalogue.mechanism("tally")
        return [
            (r.obligation, r.verdict, r.cached) for r in prove_theorem(bench, mechanism, *mechanism.cores)
        ]

    edit(tally.root / "specs/core/TallyCore.tla", "The claim", "The claim, which no other test has cached")
    assert [theorem(), theorem()] == [[("theorem", "proved", False)], [("theorem", "proved", True)]]
    edit(tally.root / "specs/core/TallyCore.tla", CLAIM, "Safe == counter < 5")
    assert theorem() == theorem() == [("safe", "violated", False)]


@pytest.mark.parametrize("name", ["clog", "snapshot"])
def test_a_released_command_still_works(pgspec, name):
    run = pgspec("prove", name, "--set", "NBackends=4", "--set", "NTxns=4", "--only", "safe", "--json")
    assert run.status == 0
    assert {(result["sizes"], result["constants"]["NBackends"]) for result in run.results} == {("fixed", 4)}


@pytest.mark.parametrize(
    ("name", "settings", "cores"),
    [
        ("snapshot", {"Design": "completion-count"}, ["CompletionCountCore"]),
        ("snapshot", {"Omit": "recheck"}, ["SnapshotCacheCore"]),
        ("snapshot", {"Standby": "TRUE"}, []),
        ("clog", {"Memory": "weak"}, []),
        ("clog", {"Omit": "write-barrier"}, []),
    ],
)
def test_no_core_answers_for_what_it_leaves_out(bench, name, settings, cores):
    with nullcontext() if cores else pytest.raises(InputError, match=f"no core of {name} covers"):
        assert [plan.module for plan, _ in chosen_cores(bench.catalogue.mechanism(name), settings)] == cores


def test_indices_are_shown_in_order(tmp_path):
    pairs = [[{"#bigint": key}, 0] for key in ("1", "10", "2")]
    (path := tmp_path / "t.itf.json").write_text(
        json.dumps({"vars": ["f"], "states": [{"f": {"#map": pairs}}]})
    )
    assert list(load_trace(path).steps[0].state["f"]) == [1, 2, 10]


@pytest.mark.parametrize(("engine", "needs"), [("tlaps", needs_tlaps), ("apalache", needs_apalache)])
def test_the_other_engines_prove_and_explain_alike(tally, engine, needs):
    needs()
    only = ["inductive"] * (engine == "apalache")
    assert tally(engine=engine, only=only).verdict == "proved"
    result = tally(engine=engine, only=only, Omit="cas")
    assert (result.engine, result.verdict, result.action, result.clause) == (
        engine,
        "violated",
        "Swap",
        "NoLostUpdate",
    )
    assert "TallyCore.tla:19: counter = added" in result.problem
    assert result.trace_path.is_file() and result.log_path.stat().st_size


def test_a_gap_in_a_proof_is_undecided(tally):
    needs_tlaps()
    old = "Inv'  OBVIOUS"
    result = tally((old, "Inv'  OMITTED"), engine="tlaps", file="TallyCoreProof")
    assert result.verdict == "undecided"


def share_a_lemma(tally, text):
    module = f"---- MODULE Shared ----\nEXTENDS TallyCore\n{text}\n====\n"
    (tally.root / "specs/core/Shared.tla").write_text(module)
    return tally(("TallyCore, TLAPS", "TallyCore, Shared, TLAPS"), engine="tlaps", file="TallyCoreProof")


@pytest.mark.parametrize(("lemma", "verdict"), [("1 < 2", "proved"), ("2 < 1", "undecided")])
def test_the_lemmas_of_another_module_are_checked_too(tally, lemma, verdict):
    needs_tlaps()
    result = share_a_lemma(tally, f"LEMMA {lemma} OBVIOUS")
    assert (result.verdict, "Shared.tla:3" in (result.problem or "")) == (verdict, verdict != "proved")


def test_another_module_may_assume_nothing(tally, tmp_path, monkeypatch):
    fake_tlapm(tmp_path, monkeypatch, "1.6.0")
    with pytest.raises(InputError, match=r"Shared\.tla:3: .*only this assumption"):
        share_a_lemma(tally, "AXIOM FALSE")


def fake_tlapm(folder, monkeypatch, version):
    (program := folder / "bin/tlapm").parent.mkdir()
    program.write_text(f"#!/bin/sh\necho {version}\n")
    program.chmod(0o755)
    monkeypatch.setenv("TLAPS_HOME", str(folder))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("=> []Safe", "=> []TypeOK", "must prove THEOREM"),
        ("\nUSE", "AXIOM FALSE\nUSE", "only this assumption"),
        ("TallyCore, TLAPS", "TallyCore, TLAPS, Other", "must extend just"),
        ("\nUSE", "Other == INSTANCE TallyCore WITH Omit <- {1}\nUSE", "no INSTANCE"),
        ("TallyCore, TLAPS", "TLAPS", "must extend TallyCore"),
    ],
)
def test_a_proof_of_something_else_is_refused(tally, tmp_path, monkeypatch, old, new, message):
    fake_tlapm(tmp_path, monkeypatch, "1.6.0")
    with pytest.raises(InputError, match=message):
        tally((old, new), engine="tlaps", file="TallyCoreProof")


@pytest.mark.parametrize("version", ["1.4.5", "1.5.0"])
def test_a_tlaps_that_proves_false_is_refused(tmp_path, monkeypatch, version):
    fake_tlapm(tmp_path, monkeypatch, version)
    with pytest.raises(ToolError, match="unsound"):
        find_tlaps(Runner())


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("", 0),
        ("All 0 obligation proved.", 0),
        ("All 3 obligations proved.", 11),
        ("All 3 obligations proved.", None),
    ],
)
def test_anything_short_of_a_whole_proof_by_tlaps_is_undecided(said, status):
    assert outcome(said, status).undecided
