"""`pgspec check`, and each way in which TLC can mislead."""

import os
import shlex
import subprocess

import pytest
from conftest import ROOT, edit, write_spec

from pgspec.engines.java import find_java
from pgspec.engines.tlc.jar import find_jar
from pgspec.tla.itf import load_trace

COUNTER = """
    EXTENDS Integers, TLC
    VARIABLE x
    Init == x = 0
    Up == x < 2 /\\ x' = x + 1
    Down == x = 2 /\\ x' = 1
    Next == Up \\/ Down
    Spec == Init /\\ [][Next]_x
    Fair == Spec /\\ WF_x(Next)
    Small == x < 9
    Tiny == x < 2
    Positive == x > 0
    Bounded == [][x' < 9]_x
    Rises == [][x' > x]_x
    Settles == <>[](x = 0)
    Moves == <>(x = 1)
    Careful == Up /\\ Assert(x < 1, "too far")
    Confused == x = 1 => x.field
    Never == x \\in {}
"""


@pytest.fixture
def check(pgspec, tmp_path):
    def run(config, body=COUNTER, *arguments):
        return pgspec("check", write_spec(tmp_path, body, config).name, "--json", *arguments)

    return run


@pytest.mark.parametrize(
    ("config", "violated", "states", "loop"),
    [
        ("SPECIFICATION Spec INVARIANTS Small Tiny", "Tiny", [0, 1, 2], None),
        ("SPECIFICATION Spec INVARIANT Positive", "Positive", [0], None),
        ("SPECIFICATION Spec PROPERTIES Bounded Rises", "Rises", [0, 1, 2, 1], None),
        ("SPECIFICATION Fair PROPERTY Settles", "Settles", [0, 1, 2], 1),
        ("SPECIFICATION Spec PROPERTY Moves", "Moves", [0], 0),
        ("INIT Init NEXT Up", "Deadlock", [0, 1, 2], None),
        ("INIT Init NEXT Careful", "Assertion", [0, 1], None),
    ],
)
def test_each_kind_of_violation(check, tmp_path, config, violated, states, loop):
    run = check(config)
    assert (run.status, run.result["verdict"], run.result["property"]) == (1, "violated", violated)
    trace = load_trace(tmp_path / run.result["trace"])
    assert ([step.state["x"] for step in trace.steps], trace.loop) == (states, loop)


def test_a_spec_that_holds_says_what_was_checked(check, tmp_path):
    run = check("\ufeffSPECIFICATION Fair\r\nINVARIANT Small\r\nPROPERTY Moves\r\n")
    expected = {"verdict": "holds", "expected": "holds", "distinct_states": 3, "trace": None, "warnings": []}
    assert run.status == 0
    assert run.result.items() >= expected.items()
    assert run.result["checked"] == ["Small", "Moves", "Deadlock"]
    assert {path.name for path in tmp_path.iterdir()} == {"Spec.tla", "Spec.cfg"}


def test_the_cache_follows_the_input(check):
    config = "SPECIFICATION Spec INVARIANT Small PROPERTY Bounded"
    assert [check(config).result["cached"] for _ in range(2)] == [False, True]
    assert not check(config, COUNTER, "--no-cache").result["cached"]
    assert check(config, COUNTER.replace("Small == x < 9", "Small == x < 1")).result["verdict"] == "violated"


def test_a_failed_assumption(check):
    run = check("SPECIFICATION Spec", COUNTER + "    ASSUME 1 > 2")
    assert (run.status, run.result["property"]) == (1, "Assumption")
    assert "Spec.tla:20" in run.result["problems"][0]


@pytest.mark.parametrize(
    ("config", "body", "problem"),
    [
        ("INIT Never NEXT Next INVARIANT Tiny", COUNTER, "no state satisfies Init"),
        ("", "ASSUME TRUE", "only the assumptions"),
    ],
)
def test_no_initial_state_is_not_a_pass(check, config, body, problem):
    run = check(config, body)
    assert (run.status, run.result["verdict"]) == (3, "undecided")
    assert problem in run.result["problems"][0]


@pytest.mark.parametrize(
    ("config", "body", "warning"),
    [
        ("SPECIFICATION Spec", COUNTER, "only deadlock was checked"),
        ("SPECIFICATION Fair PROPERTY Moves CONSTRAINT Small", COUNTER, "unsound"),
        (
            "INIT Init NEXT Next INVARIANT Ok",
            "VARIABLE x\nInit == x = [a |-> 1]\nNext == x' = [x EXCEPT !.b = 2]\nOk == x.a = 1",
            "non-existing fields",
        ),
    ],
)
def test_a_doubtful_pass_has_a_warning(check, config, body, warning):
    assert any(warning in text for text in check(config, body).result["warnings"])


def test_a_risky_spec_that_a_second_run_confirms_has_no_warning(check):
    body = """
        VARIABLE grid
        Cells == {"a", "b"} \\X {"c"}
        Init == grid = [cell \\in Cells |-> /\\ TRUE
                                           /\\ FALSE]
        Next == grid' = [grid EXCEPT ![<<"a", "c">>] = TRUE]
        Whole == DOMAIN grid = Cells
    """
    run = check("INIT Init NEXT Next INVARIANT Whole", body)
    assert (run.result["verdict"], run.result["warnings"]) == ("holds", [])
    assert ("around a fault" in run.err) != find_jar().is_1_8


@pytest.mark.parametrize(
    ("config", "body", "message"),
    [
        ("SPECIFICATION Spec", COUNTER.replace("x < 9", "x < < 9"), "Spec.tla:10: syntax error"),
        ("SPECIFICATION Spec", COUNTER.replace("x < 9", "y < 9"), "Spec.tla:10: Unknown operator"),
        (
            "SPECIFICATION Spec",
            COUNTER.replace("TLC", "Elsewhere"),
            "Spec.tla:2: cannot find module Elsewhere",
        ),
        (
            "SPECIFICATION Spec INVARIANT Smal",
            COUNTER,
            "Spec.cfg:1: there is no definition 'Smal'; did you mean 'Small'?",
        ),
        ("SPECIFICATION Spec\nCONSTANT = 3", COUNTER, "Spec.cfg:2: expected the name of a constant"),
        ("SPECIFICATION Spec", COUNTER.replace("Tiny", "(* Tiny"), "Spec.tla:11: a comment is never closed"),
        ("INIT Init NEXT Up", COUNTER.replace("x' = x + 1", "TRUE"), "Spec.tla:5: Successor state is not"),
        ("SPECIFICATION Spec INVARIANT Confused", COUNTER, "Spec.tla:18: "),
        (
            "SPECIFICATION Spec INVARIANT Confused",
            COUNTER,
            "    Confused == x = 1 => x.field\nAfter Up, the state is: x = 1",
        ),
    ],
)
def test_a_faulty_spec_is_bad_input(check, config, body, message):
    run = check(config, body)
    assert run.status == 2
    assert message in run.err


def test_a_module_from_a_library(check, tmp_path):
    (tmp_path / "my lib").mkdir()
    write_spec(tmp_path / "my lib", COUNTER, "", name="Counter")
    assert check("SPECIFICATION Spec INVARIANT Small", "EXTENDS Counter", "--library", "my lib").status == 0


def test_liveness_gets_one_worker_on_the_old_tlc(pgspec, tmp_path):
    """A Java that logs its arguments stands in front of the real one."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").write_text(
        f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\nexec "$REAL_JAVA" "$@"\n'
    )
    (tmp_path / "bin/java").chmod(0o755)
    spec = write_spec(tmp_path, COUNTER, "SPECIFICATION Fair PROPERTY Settles INVARIANT Small")
    run = pgspec("check", spec, JAVA_HOME=str(tmp_path), REAL_JAVA=str(find_java().path))
    last_call = (tmp_path / "calls").read_text().splitlines()[-1]
    assert run.status == 1
    assert "-workers 1 " in last_call or find_jar().is_1_8
    assert f"-Djdk.net.hosts.file={os.devnull}" in last_call


def test_a_changed_model_is_expected_to_hold(pgspec):
    run = pgspec("check", "clog/skip-wait", "--set", "NBackends=2", "--json")
    assert (run.status, run.result["expected"], run.result["property"]) == (1, "holds", "SemaphoresBalanced")
    assert pgspec("check", "clog/skip-wait", "--set", "Omit=").status == 0
    assert "did you mean 'first-wait'" in pgspec("check", "clog/skip-wait", "--set", "Omit=firstwait").err


@pytest.mark.parametrize("model", [["clog/subxid-mismatch"], ["clog/subxids", "--set", "Omit=own-xid-test"]])
def test_the_dry_run_is_a_command_for_stock_tlc(pgspec, tmp_path, model):
    command = shlex.split(pgspec("check", *model, "--dry-run").out)
    before = set((ROOT / "models/clog").iterdir())
    done = subprocess.run(
        [*command, "-metadir", tmp_path / "states"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "is violated" in done.stdout
    assert set((ROOT / "models/clog").iterdir()) == before


@pytest.mark.parametrize(
    ("model", "file", "old", "new", "problem"),
    [
        (
            "subxids",
            "subxids.cfg",
            "Aborts = TRUE",
            "Aborts = FALSE",
            "witness not reached: CommitAndAbortInOneGroup (models/clog/MCClogGroup.tla:{line})",
        ),
        (
            "subxids",
            "MCClogGroup.tla",
            '{"Leave"}',
            "{}",
            "never taken: Leave. If these constants rule that out, say so in IdleActions, "
            "in models/clog/MCClogGroup.tla",
        ),
        (
            "subxids",
            "MCClogGroup.tla",
            '{"Leave"}',
            '{"Leave", "Push"}',
            "taken, though IdleActions rules it out: Push",
        ),
        (
            "no-member-flag",
            "no-member-flag.cfg",
            "PROPERTY\n  Linearizable",
            "INVARIANT NoCycle",
            "NoCycle failed, not Linearizable",
        ),
    ],
)
def test_a_model_that_shows_too_little_fails(pgspec, own_project, model, file, old, new, problem):
    edit(own_project / "models/clog" / file, old, new)
    run = pgspec("check", f"clog/{model}", "--json", cwd=own_project)
    lines = (own_project / "models/clog/MCClogGroup.tla").read_text().split("\n")
    problem = problem.format(line=lines.index("CommitAndAbortInOneGroup ==") + 1)
    assert (run.status, run.result["as_expected"], run.result["problems"]) == (1, False, [problem])


def test_a_stale_translation_names_its_cure(pgspec, own_project):
    edit(own_project / "specs/ClogGroup.tla", "else if (extraWaits = 0)", "else if (extraWaits <= 0)")
    run = pgspec("check", "clog/subxid-mismatch", cwd=own_project)
    assert run.status == 2
    assert pgspec(*shlex.split(run.err.split("Mend it with: pgspec")[1]), cwd=own_project).status == 0
    assert pgspec("check", "clog/subxid-mismatch", cwd=own_project).status == 0


def test_an_operator_that_reads_an_old_value_has_a_warning(pgspec, tmp_path):
    body = """
        EXTENDS Integers
        (* --algorithm A {
        variables x = 0, y = 0;
        define { Twice == 2 * x }
        { Before: y := Twice; x := 1;
          Branch: if (y > 5) { x := 3 } else { y := Twice };
          After: x := 2; y := Twice; } } *)
        Even == y % 2 = 0
    """
    spec = write_spec(tmp_path, body, "SPECIFICATION Spec INVARIANT Even")
    assert pgspec("translate", spec).status == 0
    (warning,) = pgspec("check", spec.name, "--json").result["warnings"]
    assert "After assigns x and then calls Twice" in warning


@pytest.mark.parametrize("cut_after", ["ENDMSG 2116", "ENDMSG 2217"])
def test_a_counterexample_cut_short_is_undecided(pgspec, tmp_path, cut_after):
    (tmp_path / "bin").mkdir()
    script = f'#!/bin/sh\n"$REAL_JAVA" "$@" | sed "/{cut_after}/q"\nexit 143\n'
    (tmp_path / "bin/java").write_text(script)
    (tmp_path / "bin/java").chmod(0o755)
    spec = write_spec(tmp_path, COUNTER, "SPECIFICATION Fair PROPERTY Settles")
    run = pgspec(
        "check", spec, "--json", "--no-cache", JAVA_HOME=str(tmp_path), REAL_JAVA=str(find_java().path)
    )
    assert (run.status, run.result["verdict"]) == (3, "undecided")
