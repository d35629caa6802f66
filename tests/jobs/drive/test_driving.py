"""Against running servers: the default one, and any in PGSPEC_TEST_BINDIRS, a list like PATH."""

import itertools
import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from conftest import CATALOGUE, PGSPEC, ROOT, edit

from pgspec.base.errors import Status, ToolError
from pgspec.engines.postgres.extension import extension_source
from pgspec.engines.postgres.installation import Installation, find_installation
from pgspec.jobs.drive import driving
from pgspec.jobs.drive.comparing import Mismatch
from pgspec.jobs.drive.driving import drive_model, fitting_models
from pgspec.jobs.drive.stage import prepare_extension, set_stage
from pgspec.jobs.drive.tours import Tours
from pgspec.jobs.drive.walking import Walker
from pgspec.jobs.replay.export import export_graph
from pgspec.jobs.replay.result import ReplayResult
from pgspec.project.server_binding import binding_for

OTHERS = [Path(name) for name in os.environ.get("PGSPEC_TEST_BINDIRS", "").split(os.pathsep) if name]
TWO = {"NBackends": 2, "NTxns": 2}
LACKS = (
    "only on Linux",
    "cannot find the initdb",
    "found no ",
    "server headers",
    "cannot attach",
    "hardware watchpoint",
)


def changed(name, **changes):
    return replace(CATALOGUE.model(name), changes=changes)


@pytest.fixture(scope="module", params=[None, *OTHERS], ids=lambda bindir: str(bindir or "default"))
def small_clog(request, warm_bench):
    """A server on its stage, and a graph that it follows. Without that, every test here is skipped."""
    model = changed("clog/group", **TWO, NReaders=1)
    binding, constants = binding_for(model), model.config.constants
    with ExitStack() as ending:
        try:
            server = find_installation("initdb", request.param)
            library = prepare_extension(
                warm_bench, server, binding, extension_source(binding.extension, constants)
            )
            stage = ending.enter_context(set_stage(warm_bench, server, binding, library, 3))
        except ToolError as error:
            if any(lack in str(error) for lack in LACKS):
                pytest.skip(str(error))
            raise
        yield server, export_graph(warm_bench, model), lambda graph: Walker(stage, binding, graph, constants)


@pytest.fixture
def server(small_clog):
    return small_clog[0]


@pytest.mark.parametrize(
    ("name", "changes", "unmoved", "not_compared"),
    [
        ("clog/termination", {}, {"Post"}, "procXid procSubxids"),
        ("slru/checkpoint-progress", {}, {"Select", "CheckWrite", "Write"}, "waitingOn"),
        (
            "snapshot/scan",
            {"NTxns": 1, "NVacuums": 1},
            {"Call", "Publish"},
            "completionCount knownAssigned group sem cacheLock cacheValid cacheHeader cacheXip",
        ),
    ],
)
def test_the_server_follows_a_sample_of_paths(warm_bench, server, name, changes, unmoved, not_compared):
    result = drive_model(warm_bench, changed(name, **changes), server, sample=30)
    assert (result.undecided, result.finding, result.played) == (None, None, {})
    assert 300 < result.edges_replayed < result.edges and result.waits_tried > 10
    assert set(result.unmoved) <= unmoved and result.not_compared == tuple(not_compared.split())
    assert result.status is not Status.OK


def test_the_command_takes_every_edge_and_has_the_keys_of_replay(pgspec, server):
    run = pgspec("replay", "clocksweep/hand", "--postgres", "--bindir", server.bindir, "--json")
    result = run.result
    assert set(result) > set(ReplayResult("", counterexample=False).to_json())
    assert (run.status, result["server"], result["edges_replayed"]) == (0, server.version, result["edges"])
    assert result["edges_apart"] == result["unmoved"]["Call"] < result["edges"] / 4


def test_a_mechanism_stands_for_the_models_of_that_version(bench):
    def names(version):
        return {
            model.name
            for model in fitting_models(
                bench, ["clog", "freelist", "snapshot"], Installation(Path(), version)
            )
        }

    assert names("15.1") - names("18.1") == {"clog/refines-reader"}
    assert names("18.1") - names("20devel") == {"freelist/refines-atomic-hand", "freelist/lost-lap"}
    assert "snapshot/scan" in names("18.1") and "snapshot/import" not in names("18.1")


def run_script(script, server):
    done = subprocess.run(["sh", script, server.bindir], capture_output=True, text=True, timeout=300)
    return done.returncode, done.stdout.splitlines()[-1]


def test_the_server_loses_a_lap(warm_bench, server):
    if server.major >= 19:
        pytest.skip("this server has no freelist")
    result = drive_model(warm_bench, CATALOGUE.model("freelist/lost-lap"), server)
    assert result.status is Status.OK
    assert "ticked 4 times" in result.finding.message and result.finding.message.endswith("make 2")


def test_an_import_loses_rows_unless_the_server_has_the_fix(warm_bench, server, tmp_path):
    race = drive_model(
        warm_bench, CATALOGUE.model("snapshot/import-shared-lock"), server, script := tmp_path / "a b.sh"
    )
    mended = drive_model(warm_bench, changed("snapshot/import", NVacuums=0), server, sample=15)
    followed, rejected = (mended, race) if race.mismatches else (race, mended)
    assert (followed.undecided, followed.mismatches) == (None, 0)
    assert (rejected.finding.steps[-1], rejected.finding.place) == (
        "1:ImportLock",
        "ProcArrayInstallImportedXmin",
    )
    assert "0ebeec35fc" in rejected.hint and script.exists() == (followed is race)
    if followed is race:
        damage = "the imported snapshot should see 100 rows, but SELECT count(*) finds 0"
        assert (race.status, race.finding.message) == (Status.OK, damage)
        assert run_script(script, server) == (1, f"HARM: {damage}")


def test_a_script_needs_no_pgspec(pgspec, server, tmp_path):
    arguments = ["replay", "clocksweep/lost-lap", "--postgres", "--bindir", server.bindir, "-o", "lap.sh"]
    (script := tmp_path / "lap.sh").write_text("mine")
    assert (pgspec(*arguments).status, script.read_text()) == (2, "mine")
    script.unlink()
    assert f"PostgreSQL {server.version} shows the damage" in pgspec(*arguments).out
    status, last = run_script(script, server)
    assert (status, last.startswith("HARM: the hand has ticked 4 times")) == (1, True)


def test_a_stored_counterexample_that_omits_a_safeguard_is_not_what_the_server_does(pgspec, server):
    (trace,) = ROOT.glob("traces/clog/no-cas.*json*")
    run = pgspec("replay", trace, "--postgres", "--bindir", server.bindir, "--json")
    assert (run.status, run.result["function"]) == (1, "TransactionGroupUpdateXidStatus")
    assert run.result["path"][-1].endswith(":Push") and run.result["mismatch"].startswith("groupFirst is")


def test_it_is_no_pass_if_the_extension_plays_every_step(warm_bench, server, monkeypatch):
    binding = binding_for(model := CATALOGUE.model("clocksweep/lost-lap"))
    played = replace(binding.labels["Call"], played=True, ends="")
    monkeypatch.setattr(
        driving, "binding_for", lambda _: replace(binding, labels=dict.fromkeys(binding.labels, played))
    )
    assert drive_model(warm_bench, model, server).undecided.startswith("the server itself took no step")


def test_the_time_limit_leaves_it_undecided(warm_bench, server, monkeypatch):
    clock = itertools.count(step=10**4)
    monkeypatch.setattr(driving, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(warm_bench, "timeout", 10**3)
    result = drive_model(warm_bench, CATALOGUE.model("clocksweep/hand"), server)
    assert result.status is Status.UNDECIDED and result.undecided.startswith("the time ran out after")


def test_one_lock_and_banks_are_told_apart(warm_bench, server):
    wrong = 2 if server.major < 17 else 1
    result = drive_model(warm_bench, changed("clog/group", **TWO, NPages=2, NBanks=wrong), server)
    assert (result.status, result.finding.place) == (Status.UNEXPECTED, "TransactionIdSetPageStatus")
    assert result.finding.message.startswith("exclusive is")


def test_a_mistake_in_the_spec_is_rejected(pgspec, own_project, server):
    edit(own_project / "specs/ClogGroup.tla", "  groupFirst := None;\n", "")
    assert pgspec("translate", "specs/ClogGroup.tla", cwd=own_project).status == 0
    run = pgspec("replay", "clog/extra-waits", "--postgres", "--bindir", server.bindir, cwd=own_project)
    said = " ".join(run.out.split())
    assert run.status == 1 and f"PostgreSQL {server.version} differs" in said
    assert re.search(r"groupFirst is <<0>> in the server, but <<\d>> in the spec.*, in Transaction\w+", said)


def doctored(graph, label, doctor):
    """The way to the first edge with that label, and a graph in which that edge and its target are wrong."""
    number = next(n for n, edge in enumerate(graph.edges) if edge.label == label)
    edge, tours = graph.edges[number], Tours(graph)
    edges, states = list(graph.edges), list(graph.states)
    edges[number], states[edge.target] = doctor(edge, states[edge.target])
    path = [*tours.to(edge.source), number, *tours.onward(edge.target)]
    return replace(graph, edges=edges, states=states), path


def stores(**fields):
    return lambda edge, state: (edge, replace(state, shared=state.shared | fields))


def becomes(**fields):
    return lambda edge, state: (edge._replace(**fields), state)


@pytest.mark.parametrize(
    ("label", "doctor", "message"),
    [
        ("Push", stores(groupFirst=(0,)), r"groupFirst is <<\d>> in the server, but <<0>> in the spec"),
        ("Update", stores(clog=(2, 2)), r"clog is <<1, 0>> in the server, .* returns from its call before"),
        ("TryLock", stores(exclusive=(2,)), "exclusive is <<1>> in the server, but <<2>> in the spec"),
        ("Update", becomes(label="ReadFirst"), "should access groupFirst, but it returns from its call"),
        ("Detach", becomes(label="Call", values=(1, 0, 1)), "should begin a call, but its last has not"),
        ("Call", becomes(label="Unlock"), "should leave LWLockRelease, but its call has returned"),
        ("Announce", becomes(label="Return"), "should return, but it waits for an LWLock"),
        ("ReadStatus", becomes(values=(2,)), "the call returns 0 in the server, but 2 in the spec"),
        ("Call", lambda edge, state: (edge, replace(state, ready={2, 3})), "1 must now wait in the spec"),
        ("Call", lambda edge, state: (edge, replace(state, done=(True,) * 3)), "has ended in the spec"),
    ],
)
def test_each_kind_of_difference_is_seen(small_clog, label, doctor, message):
    _, graph, walker = small_clog
    wrong, path = doctored(graph, label, doctor)
    walker(graph).walk(path)
    with pytest.raises(Mismatch, match=message):
        walker(wrong).walk(path)


def test_what_is_missing_is_named(warm_bench, server, tmp_path, monkeypatch):
    model = CATALOGUE.model("clocksweep/hand")
    result = drive_model(warm_bench, model, replace(server, bindir=tmp_path))
    assert (result.status, f"postgresql-server-dev-{server.major}" in result.undecided) == (
        Status.UNDECIDED,
        True,
    )
    monkeypatch.setattr(shutil, "which", lambda name, which=shutil.which: name != "gdb" and which(name))
    assert drive_model(warm_bench, model, server).undecided.startswith("found no gdb. Install")


def until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_a_kill_leaves_no_backend_and_no_folder(server):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        Path(scratch).chmod(0o1777)
        command = [*PGSPEC, "replay", "clog/extra-waits", "--postgres", "--bindir", server.bindir]
        with psutil.Popen(command, cwd=scratch, env=os.environ | {"TMPDIR": scratch}) as driver:
            try:
                pid_file = until(lambda: next(Path(scratch).glob("pgspec-pg-*/data/postmaster.opts"), None))
                postmaster = psutil.Process(int(pid_file.with_suffix(".pid").read_text().split()[0]))
                until(
                    lambda: (
                        sum(each.status() == psutil.STATUS_TRACING_STOP for each in postmaster.children())
                        == 3
                    )
                )
                started = [postmaster, *postmaster.children(), *driver.children(recursive=True)]
            finally:
                driver.kill()
        until(lambda: all(map(has_ended, started)) and not any(Path(scratch).glob("pgspec-pg-*")))
