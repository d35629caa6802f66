"""The mutation benchmark: its operators, and that it counts only true catches."""

import sys

import pytest
from conftest import edit, without_questions

from bench.mutation.checks import Undecided, _failure
from bench.mutation.limited import run_limited
from bench.mutation.operators import Mutant, mutants_of
from bench.mutation.scores import Labels, problems, tables
from bench.mutation.trials import Fate, Trials
from pgspec.base.errors import ToolError
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project

SOURCE = """
int Take(Queue *q)
{
    Lock(q); /* é */
    STEP(Locked, q->size > 0);
    q->busy = true;
    if (!Has("count"))
        q->size = 9;
    if (q->size < 2)
        return atomic_fetch_add(&q->next, q->stride);
    CHECK(q->size > 1, "empty");
}
"""


def changes(source):
    """Each mutant's name, with the lines that it changes."""
    return {
        mutant.name.removeprefix("q.c Take: "): [
            new.strip()
            for old, new in zip(source.split("\n"), mutant.text.split("\n"), strict=True)
            if new != old
        ]
        for mutant in mutants_of("q.c", source, {"STEP", "CHECK"})
    }


def test_each_operator_and_nothing_in_hooks_checks_or_dead_code():
    found = changes(SOURCE)
    assert "atomic_store(&q->next, old_ + (q->stride)); old_;" in found.pop("split fetch_add of &q->next")[0]
    assert found == {
        "swap Lock(q); q->busy = true;": ["q->busy = true; /* é */", "Lock(q);"],
        "drop Lock(q);": ["; /* é */"],
        "drop q->busy = true;": [";"],
        "value true to false in q->busy = true": ["q->busy = false;"],
        'negate (!Has("count"))': ['if (!((!Has("count"))))'],
        "negate (q->size < 2)": ["if (!((q->size < 2)))"],
        "bound q->size < 2 to <=": ["if (q->size <= 2)"],
        "value 2 to 3 in q->size < 2": ["if (q->size < 3)"],
        "order fetch_add of &q->next to acq_rel": [
            "return atomic_fetch_add_explicit(&q->next, q->stride, memory_order_acq_rel);"
        ],
    }


@pytest.mark.parametrize(
    ("statement", "weakened"),
    [
        ("atomic_load(w)", ["load of w to acquire"]),
        ("atomic_load_explicit(w, memory_order_relaxed)", []),
        (
            'atomic_store_explicit(w, v, Has("x") ? memory_order_release : memory_order_relaxed)',
            ["store of w to relaxed"],
        ),
        (
            "atomic_exchange_explicit(w, v, memory_order_acq_rel)",
            ["exchange of w to acquire", "exchange of w to release"],
        ),
        (
            "atomic_compare_exchange_weak(w, e, v)",
            ["compare_exchange_weak of w to acq_rel", "failed of w to acquire"],
        ),
        ("atomic_thread_fence(memory_order_seq_cst)", ["no fence", "fence to acq_rel"]),
    ],
)
def test_each_order_is_weakened_by_one_step(statement, weakened):
    names = changes(f"void Take(void)\n{{\n{statement};\n}}")
    assert [name.removeprefix("order ") for name in names if name.startswith("order ")] == weakened


def test_names_do_not_depend_on_lines():
    assert changes(f"\n\n{SOURCE}") == changes(SOURCE)


def python(code, folder, **options):
    return run_limited([sys.executable, "-Sc", code], folder, 1, **options)


def test_only_cpu_time_makes_an_endless_loop(tmp_path):
    assert python("while True: pass", tmp_path).out_of_cpu
    starved = python("import time; time.sleep(600)", tmp_path, wall_seconds=0.2)
    assert not starved.out_of_cpu
    with pytest.raises(Undecided):
        _failure(starved)


def test_a_crash_is_a_catch_but_a_shortage_is_not(tmp_path):
    assert _failure(python("import os; os.abort()", tmp_path)) == "crashed: SIGABRT"
    with pytest.raises(Undecided):
        _failure(python("import sys; print('clog: out of memory'); sys.exit(2)", tmp_path))


def test_a_survivor_counts_against_the_score_until_it_is_labelled():
    verdicts = ["replay", "validation", "same code", "survived", "survived", "undecided"]
    fates = {Mutant(f"m/f.c {n}", "m/f.c", 1, "drop", ""): Fate(v) for n, v in enumerate(verdicts)}
    labels = Labels({f"m/f.c {n}": "why" for n in (0, 3, 5, 9)}, {})
    assert "| All | 6 | 1 | 1 | 1 | 1 | 0 | 2 | 50.0% |" in tables(fates, labels)
    assert [text.split(": ")[:2] for text in problems(fates, labels, [mutant.name for mutant in fates])] == [
        ["labelled equivalent, but caught", "m/f.c 0"],
        ["survived, and has no label", "m/f.c 4"],
        ["undecided", "m/f.c 5"],
        ["labelled, but there is no such mutant", "m/f.c 9"],
    ]


@pytest.fixture
def trials(own_project, tmp_path):
    """For clog, with one small graph and one short recording. Each call starts afresh."""
    manifest = own_project / "models/clog/models.toml"
    model = '[models.termination]\nquestion = "Is it?"\nexpected = "holds"\nreplay = true\n'
    recording = "[recordings.short]\nrounds = 20\n[explorations.short]\nrounds = 5000\n"
    manifest.write_text(without_questions(manifest.read_text()) + recording + model)
    (own_project / "c_reference/clog/stress.args").write_text("--rounds 3\n")

    def start():
        bench = Workbench(Project(own_project), jobs=1)
        return Trials(bench, bench.catalogue.mechanism("clog"), tmp_path)

    return start


def mutant(root, old, new):
    text = (root / "c_reference/clog/clog.c").read_text()
    assert old in text
    return Mutant("changed", "clog/clog.c", 1, "value", text.replace(old, new, 1))


def test_each_fate_and_that_it_is_remembered(trials, own_project, monkeypatch):
    cases = {
        "same code": mutant(own_project, "int extraWaits = 0;", "int extraWaits = 1 - 1;"),
        "replay": mutant(own_project, "int extraWaits = 0;", "int extraWaits = 1;"),
        # The graph has no aborts.
        "validation": mutant(own_project, "| status << shift", "| (status != 0) << shift"),
        "survived": mutant(own_project, "Allocate(numBanks,", "Allocate(numBanks + 1,"),
    }
    first = trials()
    assert [first.fate(case).verdict for case in cases.values()] == list(cases)
    monkeypatch.delattr("bench.mutation.programs.Way._compile")
    again = trials()
    assert [again.fate(case).verdict for case in cases.values()] == list(cases)


def test_replay_tells_an_atomic_update_from_a_load_and_a_store(trials, own_project):
    text = (own_project / "c_reference/clog/clog.c").read_text()
    splits = [m for m in mutants_of("clog/clog.c", text, ()) if m.operator == "split"]
    assert len(splits) >= 2
    for split in splits:
        assert "an update can be lost" in trials().fate(split, ["replay"]).detail


def test_a_weaker_order_is_explored(trials, own_project):
    text = (own_project / "c_reference/clog/clog.c").read_text()
    (weaker,) = (m for m in mutants_of("clog/clog.c", text, ()) if "WakeGroup: order" in m.name)
    assert trials().fate(weaker).verdict == "exploration"


def test_nothing_is_counted_if_the_unchanged_c_fails(trials, own_project):
    edit(own_project / "c_reference/clog/clog.c", "int extraWaits = 0;", "int extraWaits = 1;")
    with pytest.raises(ToolError, match="the unchanged C fails replay"):
        trials().fate(mutant(own_project, "joined = false", "joined = true"))
