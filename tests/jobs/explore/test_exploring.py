"""`pgspec explore`, and the replay of counterexamples on weak memory."""

import json
import re
import shutil

import pytest
from conftest import CATALOGUE, ROOT, copy_mechanism, edit
from viewing import stored

import pgspec as api
from pgspec.base.errors import InputError, Status
from pgspec.jobs.explore.exploring import Changes, explore_named, find_plans
from pgspec.jobs.replay.replaying import replay_model
from pgspec.jobs.verify.scope import Scope
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.project.scaffolding import add_mechanism
from pgspec.views.forms import tell
from pgspec.views.report import write_report
from pgspec.views.summary import summarize

WEAK_COUNTEREXAMPLES = [
    model
    for model in CATALOGUE.models()
    if model.expected == "violated"
    and model.config.constants.get("Memory", "sc") != "sc"
    and stored(model.name).loop is None
]


def line_of(path, text):
    return next(number for number, line in enumerate(path.read_text().split("\n"), 1) if text in line)


@pytest.fixture
def explore(warm_bench, tmp_path):
    """In the project at `root`."""

    def run(root, name, **changes):
        (result,) = explore_named(Workbench(Project(root), out=tmp_path / "out"), [name], Changes(**changes))
        return result

    return run


@pytest.fixture
def queue(tmp_path):
    """The starter on weak memory: a writer that publishes items with a count."""
    project = Project(copy_mechanism("latch", tmp_path / "my prøject"))
    add_mechanism(project, "queue", weak_memory=True)
    return project.root


@pytest.mark.parametrize("model", WEAK_COUNTEREXAMPLES, ids=lambda model: model.name)
def test_a_counterexample_on_weak_memory_trips_a_check_in_the_c(warm_bench, model):
    assert model in Scope.whole(model.mechanism).replayed
    result = replay_model(warm_bench, model, stored(model.name))
    assert result.status is Status.OK and result.finding.is_damage, result


def test_the_c_cannot_follow_one_if_it_keeps_the_barrier(tmp_path):
    root = copy_mechanism("latch", tmp_path)
    edit(root / "c_reference/latch/latch.c", 'Has("reset-barrier")', "true")
    bench = Workbench(Project(root))
    result = replay_model(bench, bench.catalogue.model(name := "latch/no-reset-barrier"), stored(name))
    assert result.status is Status.UNEXPECTED and "no stale load helps" in result.finding.message


@pytest.mark.parametrize("mechanism", [m for m in CATALOGUE.mechanisms() if m.has_c], ids=lambda m: m.name)
def test_verify_explores_each_mechanism_and_records_it_both_ways(mechanism):
    scope = Scope.whole(mechanism)
    assert any(not plan.omit for plan in scope.explored)
    assert {plan.delays for plan in scope.recorded if not plan.omit} == {False, True}


@pytest.mark.parametrize(
    ("file", "function", "order"),
    [("procarray.c", "CountSubxids", "release"), ("snapshot.c", "ScanProcArray", "(?:seq_cst|acquire)")],
)
def test_verify_s_share_catches_each_half_of_the_bug_of_450c7defa6(explore, tmp_path, file, function, order):
    """The count of subxids was stored and loaded with no barrier between it and the subxids."""
    path = copy_mechanism("snapshot", tmp_path) / "c_reference/snapshot" / file
    pattern = rf"(?s)(\n{function}\(.*?\bnxids,[^;]*?memory_order_){order}"
    text, changes = re.subn(pattern, r"\1relaxed", path.read_text(), count=1)
    assert changes == 1
    path.write_text(text)
    result = explore(tmp_path, "snapshot/scan")
    assert (result.verdict, result.status) == ("failed", Status.UNEXPECTED)
    assert any("subxids[" in each.access.word for each in result.failure.reordered)


def test_a_failure_names_the_stale_load_repeats_and_opens_in_show(pgspec, queue):
    source = queue / "c_reference/queue/queue.c"
    edit(source, "atomic_thread_fence(memory_order_acquire)", "atomic_signal_fence(memory_order_acquire)")
    first = pgspec("explore", "queue", "--seed", 7, "--json", cwd=queue)
    assert (first.status, first.result["verdict"], first.result["seed"]) == (1, "failed", 7)
    (cause,) = first.result["failure"]["reordered"]
    load, store = (line_of(source, f"atomic_{kind}_explicit(&queue->items") for kind in ("load", "store"))
    assert (cause["access"]["place"], cause["access"]["value"]) == (f"c_reference/queue/queue.c:{load}", 0)
    assert cause["passed"]["place"] == f"c_reference/queue/queue.c:{store}"

    recording = (queue / first.result["file"]).read_text()
    again = pgspec("explore", "queue", "--seed", 7, cwd=queue)
    assert "pgspec show out/explorations/queue/safe.ndjson" in again.out
    assert (queue / first.result["file"]).read_text() == recording

    story = " ".join(pgspec("show", first.result["file"], cwd=queue).out.split())
    assert f"load of queue->items[count] at c_reference/queue/queue.c:{load} was stale: it read 0" in story
    assert f"round {first.result['rounds']} of an exploration with seed 7" in story


def test_the_spec_rejects_what_the_c_s_own_checks_miss(explore, queue):
    driver = queue / "c_reference/queue/driver.c"
    driver.write_text(driver.read_text().replace("CHECK(", "CHECK(true || "))
    result = explore(queue, "queue", omit=["write-barrier"])
    assert (result.verdict, result.damage) == ("failed", None)
    assert "was stale" in tell(result.validation.rejection)


def test_it_is_exhaustive_only_if_it_has_run_everything(explore, queue):
    whole, cut = (explore(queue, "queue", exhaustive=True, rounds=rounds) for rounds in (None, 2))
    assert (whole.verdict, whole.complete, whole.seed) == ("passed", True, None)
    assert summarize(whole).size.startswith("exhaustive")
    assert (cut.status, cut.complete) == (Status.UNDECIDED, False) and "more --rounds" in cut.undecided


@pytest.mark.skipif(not shutil.which("addr2line"), reason="addr2line is not installed")
def test_a_race_is_told_with_both_its_lines(explore, own_project):
    source = own_project / "c_reference/clog/clog.c"
    edit(source, "LWLockAcquire(lock, LW_SHARED);", "")
    edit(source, "    LWLockRelease(lock);\n    STEP(ShareUnlock);", "    STEP(ShareUnlock);")
    damage = explore(own_project, "clog/groups").damage
    assert damage.startswith("data race")
    assert f"plain load at c_reference/clog/clog.c:{line_of(source, 'byte = *StatusByte')}," in damage
    assert f"plain store at c_reference/clog/clog.c:{line_of(source, '*byte = (*byte')}," in damage


@pytest.mark.parametrize(
    ("code", "verdict", "words"),
    [
        ("*(volatile int *)8 = 1;", "failed", "crashed: SIGSEGV"),
        ("for (;;) STEP(StoreItem);", "undecided", "never ends"),
    ],
)
def test_c_that_crashes_or_spins_does_not_pass(explore, queue, code, verdict, words):
    edit(queue / "c_reference/queue/queue.c", "STEP(StoreItem);", code)
    result = explore(queue, "queue")
    assert result.verdict == verdict and words in (result.damage or result.undecided)


def test_a_planned_omission_must_fail(explore, queue):
    manifest = queue / "models/queue/models.toml"
    plans = '[explorations.bare]\nrounds = 500\nomit = ["read-barrier"]\n'
    manifest.write_text(manifest.read_text() + plans)
    result = explore(queue, "queue/bare")
    assert (result.verdict, result.status) == ("failed", Status.OK)
    report = write_report(Workbench(Project(queue)).catalogue, [result], queue / "report").read_text()
    assert "omits read-barrier and so must fail" in report and "was stale" in report
    edit(queue / "c_reference/queue/queue.c", 'Has("read-barrier")', "true")
    assert explore(queue, "queue/bare").status is Status.UNEXPECTED


def test_the_python_function_gives_the_documented_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (result,) = api.explore("latch", constants={"NSetters": 1}, omit="set-barrier")
    assert (result.verdict, result.constants["NSetters"]) == ("failed", 1) and "deadlock" in result.damage
    row = re.search(r"^\| `explore` \|(.*)", (ROOT / "docs/formats.md").read_text(), re.M)[1]
    assert [key for key in json.loads(json.dumps(result.to_json())) if f"`{key}`" not in row] == ["evidence"]


@pytest.mark.parametrize(
    ("names", "changes", "message"),
    [
        (["clog/grops"], {}, "did you mean 'clog/groups'"),
        (["clog"], {"omit": ["cass"]}, "did you mean 'cas'"),
        (["clog"], {"settings": {"Memory": "weak"}}, "no constant 'Memory'"),
        ([], {"settings": {"NBackends": "2"}}, "needs the name"),
        (["clog"], {"rounds": 0}, "rounds must be at least 1"),
        (["clog"], {"seed": 2**31}, "fit in 32 bits"),
        (["clog"], {"seed": 2, "exhaustive": True}, "has no seed"),
    ],
)
def test_bad_requests_are_refused(names, changes, message):
    with pytest.raises(InputError, match=message):
        find_plans(CATALOGUE, names, Changes(**changes))


def test_too_many_processes_are_refused(explore):
    with pytest.raises(InputError, match="at most 15 processes"):
        explore(ROOT, "latch", settings={"NSetters": "15"})


def test_a_runtime_from_the_first_release_is_not_explored(explore, queue):
    (queue / "c_reference/runtime/explore.c").unlink()
    scope = Scope.whole(Workbench(Project(queue)).catalogue.mechanism("queue"))
    assert not scope.explored and all(m.config.constants["Memory"] == "sc" for m in scope.replayed)
    with pytest.raises(InputError, match="copy runtime/"):
        explore(queue, "queue")


def test_c_that_uses_files_is_never_exhaustive(explore, queue):
    edit(queue / "c_reference/queue/driver.c", "RunProcess(int self)", "RunProcess(int self) /* open() */")
    result = explore(queue, "queue", exhaustive=True)
    assert (result.status, result.complete) == (Status.UNDECIDED, False) and "uses files" in result.undecided


def test_an_empty_choice_is_damage_and_drops_no_execution(explore, queue):
    edit(
        queue / "c_reference/queue/driver.c",
        "CHECK(item == count",
        "Choose(0, 1, count);\nCHECK(item == count",
    )
    assert "nothing to choose from 1 to 0" in explore(queue, "queue", exhaustive=True).damage
