import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from pgspec.base.errors import ToolError
from pgspec.base.files import replacing
from pgspec.base.runner import Runner
from pgspec.engines.apalache.running import find_apalache
from pgspec.engines.c.building import build
from pgspec.engines.tlaps.running import find_tlaps
from pgspec.engines.tlc.jar import find_jar, pinned_jar_path
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.workbench import Workbench
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project

pytest_plugins = ["browsing"]

ROOT = Path(__file__).resolve().parents[1]
PGSPEC = [sys.executable, "-m", "pgspec"]
CATALOGUE = Catalogue(Project(ROOT))

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def fresh_cache(tmp_path_factory):
    """No verdict comes from an earlier run. Only the jar is borrowed from the user's cache."""
    jar, folder = find_jar().path, tmp_path_factory.getbasetemp()
    shared = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PGSPEC_CACHE", str(shared / "cache"))
        patch.setenv("PGSPEC_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")  # No run is long enough for more.
        if "TLA2TOOLS_JAR" not in os.environ:
            with replacing(pinned_jar_path()) as draft:
                shutil.copy(jar, draft)
        yield


@pytest.fixture
def bench(tmp_path):
    return Workbench(Project(ROOT), out=tmp_path / "out")


@pytest.fixture(scope="session")
def warm_bench(fresh_cache, tmp_path_factory):
    """With a JVM that lasts, for tests that change neither the environment nor the workbench."""
    bench = Workbench(Project(ROOT), out=tmp_path_factory.mktemp("out"), jobs=1)
    with sharing_jvms(bench):
        yield bench


@pytest.fixture
def run_c(bench, tmp_path):
    """One of a mechanism's programs, run in an empty folder."""

    def run(mechanism, way, *arguments):
        program = build(bench, CATALOGUE.mechanism(mechanism), way)
        return subprocess.run(
            [program, *arguments], cwd=tmp_path, capture_output=True, text=True, timeout=600
        )

    return run


def copy_mechanism(name, root):
    for folder in ("specs", f"models/{name}", "c_reference/runtime", f"c_reference/{name}"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "c_reference/Makefile", root / "c_reference")
    return root


@pytest.fixture
def own_project(tmp_path):
    """A copy of clog to edit, under a name that needs quoting."""
    return copy_mechanism("clog", tmp_path / "my prøject")


@pytest.fixture
def on_path(tmp_path_factory):
    """An environment in which a shell finds `pgspec`."""
    command = tmp_path_factory.mktemp("bin") / "pgspec"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(PGSPEC)} "$@"\n')
    command.chmod(0o755)
    return os.environ | {"PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}"}


def in_namespaces(set_up, *arguments):
    """What to put before a command, to run it with no network and with the mounts that `set_up` makes.

    It is empty where the system allows no namespaces.
    """
    prefix = [
        "unshare",
        "-rmn",
        "sh",
        "-c",
        f'{set_up} && shift {len(arguments)} && exec "$@"',
        "sh",
        *arguments,
    ]
    allowed = (
        shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0
    )
    return prefix if allowed else []


def needs_apalache():
    try:
        return find_apalache()
    except ToolError as error:
        pytest.skip(str(error))


def needs_tlaps():
    try:
        return find_tlaps(Runner())
    except ToolError as error:
        pytest.skip(str(error))


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def without_questions(manifest):
    """Less its findings, cores, recordings, explorations and models."""
    return re.sub(r"(?ms)^\[(?:findings|cores|recordings|explorations|models)\..*?(?=^\[|\Z)", "", manifest)


def write_spec(folder, body, config, name="Spec"):
    (folder / f"{name}.tla").write_text(f"---- MODULE {name} ----\n{textwrap.dedent(body).strip()}\n====\n")
    (folder / f"{name}.cfg").write_text(config)
    return folder / f"{name}.tla"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]

    @property
    def result(self):
        (only,) = self.results
        return only


@pytest.fixture
def pgspec(tmp_path):
    """The command, run in an empty folder unless told otherwise."""

    def run(*arguments, cwd=tmp_path, program=PGSPEC, **environment):
        command = [*program, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return Run(done.returncode, done.stdout, done.stderr)

    return run
