"""Recording on other machines: cross compilers, emulators and wrappers."""

import json
import shutil
import subprocess

import pytest
from conftest import CATALOGUE, ROOT, edit

from pgspec.jobs.validate.validating import validate_file
from pgspec.jobs.verify.recordings import record_and_validate
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project

COMPILERS = {"aarch64": "aarch64-linux-gnu-gcc", "ppc64le": "powerpc64le-linux-gnu-gcc"}


@pytest.fixture(scope="module", params=COMPILERS)
def architecture(request):
    for tool in (COMPILERS[request.param], f"qemu-{request.param}"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    return request.param


def copy_of_the_c(folder):
    return shutil.copytree(ROOT / "c_reference", folder / "c", ignore=shutil.ignore_patterns("build"))


def make(folder, *arguments):
    done = subprocess.run(["make", "-s", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def header(recording):
    return json.loads(recording.read_text().partition("\n")[0])


@pytest.fixture(scope="module")
def emulated(architecture, tmp_path_factory):
    """Every program built without a warning, and a recording of each mechanism, by make alone."""
    folder = copy_of_the_c(tmp_path_factory.mktemp(architecture))
    tools = [f"CC={COMPILERS[architecture]}", f"RUNNER=qemu-{architecture}"]
    make(folder, "all", "record", *tools, "CFLAGS=-O2 -Werror", "LDFLAGS=-static", "ARGS=--rounds 12")
    return folder / "build"


@pytest.mark.parametrize("mechanism", [m.name for m in CATALOGUE.mechanisms() if m.has_c])
def test_an_emulated_recording_is_accepted(warm_bench, architecture, emulated, mechanism):
    result = validate_file(warm_bench, emulated / f"{mechanism}.ndjson")
    assert (result.verdict, result.architecture, result.rounds) == ("accepted", architecture, 12)


def test_record_takes_a_compiler_and_an_emulator(pgspec, tmp_path, architecture):
    record = ["record", "clog", "-o", "r.ndjson", "--rounds", "2"]
    record += ["--cc", f"{COMPILERS[architecture]} -static"]
    assert pgspec(*record, "--runner", f"qemu-{architecture}").status == 0
    assert header(tmp_path / "r.ndjson")["architecture"] == architecture

    alone = pgspec(*record)  # A kernel may know the emulator, or be of that architecture.
    assert alone.status == 0 or (alone.status == 3 and "name a --runner" in alone.err)


def test_make_builds_again_only_for_another_toolchain(tmp_path):
    folder = copy_of_the_c(tmp_path)

    def built(flags):
        make(folder, "build/clog-plain", f"CFLAGS={flags}")
        return (folder / "build/clog-plain").stat().st_mtime_ns

    assert built("-O0") == built("-O0") != built("-O0 -g")


def script(folder, name, body):
    (folder / name).write_text(f"#!/bin/sh\n{body}\n")
    (folder / name).chmod(0o755)
    return f"'./{name}'"


def test_wrappers_may_have_relative_paths_and_talk(pgspec, tmp_path):
    cc = script(tmp_path, "my $cc", 'exec cc "$@" -O0')
    runner = script(tmp_path, "my runner", f'touch "{tmp_path}/$1"; shift; "$@"; echo took a while >&2')
    run = pgspec(
        "record", "clog", "-o", "r.ndjson", "--rounds", "2", "--cc", cc, "--runner", f"{runner} ran", "--json"
    )
    assert (run.status, run.result["damage"]) == (0, None)
    assert header(tmp_path / "r.ndjson")["mechanism"] == "clog"
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(("options", "stalls"), [((), True), (("--no-delays",), False)])
def test_no_delays_reaches_the_c(pgspec, tmp_path, options, stalls):
    runner = script(tmp_path, "runner", f'echo "$@" >"{tmp_path}/command"; exec "$@"')
    run = pgspec("record", "slru", "-o", "r.ndjson", "--rounds", "2", "--runner", runner, *options)
    assert run.status == 0
    assert ("--no-delays" not in (tmp_path / "command").read_text().split()) == stalls


@pytest.mark.parametrize(
    ("option", "command", "status", "message"),
    [
        ("--cc", "no-such-cc -O2", 3, "found no no-such-cc"),
        ("--cc", "", 2, "names no program"),
        ("--runner", "no-such-qemu", 3, "found no no-such-qemu"),
        ("--runner", "env 'A=1", 2, "no closing quotation"),
        # 1 is also the C's status for damage.
        ("--runner", "sh -c 'echo no such CPU >&2; exit 1'", 3, "recording failed: no such CPU"),
        ("--runner", "true", 3, "not just the recording"),
        ("--runner", "sh -c 'echo Welcome; \"$@\"' sh", 3, "not just the recording"),
        ("--runner", "sh -c '\"$@\" | sed 5q' sh", 3, "not just the recording"),
    ],
)
def test_a_faulty_tool_leaves_the_old_file(pgspec, tmp_path, option, command, status, message):
    (tmp_path / "r.ndjson").write_text('{"pgspec_recording":1}')
    run = pgspec("record", "clog", "-o", "r.ndjson", "--rounds", "2", option, command)
    assert (run.status, message in run.err) == (status, True), run.err
    assert (tmp_path / "r.ndjson").read_text() == '{"pgspec_recording":1}'


@pytest.mark.parametrize("goals", [["build/clog-plain"], []])
def test_bsd_make_hands_over_to_gnu_make(tmp_path, goals):
    if not shutil.which("bmake"):
        pytest.skip("bmake is not installed")
    folder = copy_of_the_c(tmp_path)
    make = ["bmake", "-f", "BSDmakefile", "MECHANISMS=clog", *goals]  # FreeBSD's looks for that file first.
    assert subprocess.run([*make, "CC=false"], cwd=folder, capture_output=True).returncode != 0
    subprocess.run([*make, "CFLAGS=-O0 -g"], cwd=folder, check=True)
    assert (folder / "build/clog-plain").is_file()
    assert (folder / "build/clog-replay").is_file() == (not goals)


def test_the_recording_without_delays_is_long_only_if_it_shows_damage(own_project, tmp_path):
    def recorded():
        bench = Workbench(Project(own_project), out=tmp_path)
        plan = bench.catalogue.mechanism("clog").recordings["group"]
        return record_and_validate(bench, plan.undelayed()).validation

    sound = recorded()
    assert (sound.verdict, sound.rounds) == ("accepted", 5)
    late = 'EndRound(void)\n{\n    static int rounds;\n    CHECK(++rounds != 90, "late");'
    edit(own_project / "c_reference/clog/driver.c", "EndRound(void)\n{", late)
    assert recorded().rejection.round == 90
