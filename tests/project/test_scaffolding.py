"""`init`, `new` and `translate`, none of which may cost a user a file."""

import errno
import os
import subprocess
from pathlib import Path

import pytest
from conftest import CATALOGUE, edit

from pgspec.base.errors import InputError
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project
from pgspec.project.scaffolding import STARTER, add_mechanism, copy_mechanism, copy_project


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_init_copies_every_model_beside_what_is_there(pgspec, tmp_path):
    (tmp_path / "specs").mkdir()
    (tmp_path / "specs/Mine.tla").write_text("mine")
    assert pgspec("init", ".").status == 0
    assert (tmp_path / "specs/Mine.tla").read_text() == "mine"
    copied = Catalogue(Project(tmp_path))
    assert [(m.name, m.config.text) for m in copied.models()] == [
        (m.name, m.config.text) for m in CATALOGUE.models()
    ]
    assert all(mechanism.has_c and mechanism.bound_sources.labels for mechanism in copied.mechanisms())


@pytest.mark.parametrize("obstacle", ["c_reference/Makefile", "c_reference"])
def test_init_writes_nothing_if_a_file_is_in_the_way(pgspec, tmp_path, obstacle):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    before = contents(tmp_path)
    run = pgspec("init", ".")
    assert (run.status, contents(tmp_path)) == (2, before)
    assert f"{obstacle}: this already exists" in run.err


def test_init_leaves_nothing_if_it_fails_half_way(tmp_path, monkeypatch):
    def mkdir(path):
        if path.name == "c_reference":
            raise OSError(errno.ENOSPC, "No space left on device")
        os.mkdir(path)  # noqa: PTH102

    monkeypatch.setattr(Path, "mkdir", mkdir)
    with pytest.raises(OSError, match="No space"):
        copy_project(tmp_path / "new")
    assert contents(tmp_path) == {}


def test_a_new_mechanism_passes_verify_and_its_stress_test(pgspec, own_project):
    assert "specs/WalInsert.tla" in pgspec("new", "wal-insert", cwd=own_project).out
    results = pgspec("verify", "wal-insert", "--json", cwd=own_project).results
    # Whether a free run meets the race is up to the scheduler.
    *certain, racy, undelayed, explored, theorem = results
    assert (undelayed["verdict"], undelayed["delays"]) == ("accepted", False)
    assert (explored["evidence"], explored["verdict"]) == ("explored", "passed")
    assert (theorem["obligation"], theorem["verdict"], theorem["sizes"]) == ("theorem", "proved", "any")
    assert [result["evidence"] for result in certain] == [
        "checked",
        "replayed",
        "checked",
        "checked",
        "replayed",
        "validated",
    ]
    assert all(result["as_expected"] and not result.get("warnings") for result in certain)
    assert racy["as_expected"] or "showed the lack of cas" in racy["undecided"]
    make = ["make", "-s", "test", "MECHANISMS=wal-insert", "CFLAGS=-Werror"]
    subprocess.run(make, cwd=own_project / "c_reference", check=True)


def test_one_on_weak_memory_passes_verify_in_a_project_that_lacks_its_modules(pgspec, own_project):
    for module in ("SharedMemory", "LoadOrder"):
        (own_project / f"specs/{module}.tla").unlink()
    assert pgspec("new", "shared-memory", "--weak-memory", cwd=own_project).status == 2
    assert pgspec("new", "queue", "--weak-memory", "--from", "clog", cwd=own_project).status == 2
    assert pgspec("new", "queue", "--weak-memory", cwd=own_project).status == 0
    run = pgspec("verify", "queue", "--json", cwd=own_project)
    assert run.status == 0 and not any(result.get("warnings") for result in run.results)
    checks = {r["model"]: (r["verdict"], r["weak_variables"]) for r in run.results if "checked" in r}
    assert checks["queue/weak"] == ("holds", ["count", "items"])
    assert checks["queue/no-read-barrier"] == ("violated", ["count", "items"])
    assert checks["queue/in-order"] == ("holds", None)

    scope = "only these are reordered: count, items"
    assert scope in (own_project / "out/report/index.html").read_text()
    assert scope in pgspec("check", "queue/weak", cwd=own_project).out


@pytest.mark.parametrize(
    "name",
    [
        "clog",
        "runtime",
        "build",
        "clog-group",
        "WEAK_MEMORY",
        "integers",
        "2pc",
        "a b",
        "../up",
        "",
        "x" * 41,
    ],
)
def test_new_refuses_a_name_that_is_taken_or_unfit(own_project, name):
    before = contents(own_project.parent)
    with pytest.raises(InputError):
        add_mechanism(Project(own_project), name)
    assert contents(own_project.parent) == before


@pytest.mark.parametrize("command", [["new", "mine"], ["translate"]])
def test_the_installed_project_is_never_edited(pgspec, command):
    run = pgspec(*command)
    assert run.status == 2
    assert "pgspec init DIR" in run.err


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_translate_changes_only_the_translation(pgspec, tmp_path, encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    spec, link = tmp_path / "Starter.tla", tmp_path / "link" / "Starter.tla"
    fresh = (STARTER / "specs/Starter.tla").read_text().replace("By each backend", "By\teach bäckend  ")
    spec.write_text(fresh)
    edit(spec, "/\\ counter = 0", "/\\ counter = 1")
    spec.write_bytes(saved(spec.read_text()))
    spec.chmod(0o640)
    link.parent.mkdir()
    link.symlink_to(spec)

    assert pgspec("translate", link).status == 0
    assert spec.read_bytes() == saved(fresh)
    assert spec.stat().st_mode & 0o777 == 0o640
    assert set(contents(tmp_path)) == {spec, link, link.parent} and link.is_symlink()


def test_translate_leaves_a_faulty_algorithm_as_it_is(pgspec, tmp_path):
    text = (STARTER / "specs/Starter.tla").read_text().replace("goto Swap", "goto Swop")
    (tmp_path / "Starter.tla").write_text(text)
    run = pgspec("translate", "Starter.tla")
    assert run.status == 2
    assert "Starter.tla:" in run.err and "Swop" in run.err
    assert contents(tmp_path) == {tmp_path / "Starter.tla": text.encode()}


@pytest.mark.parametrize("name", CATALOGUE.names)
def test_a_copy_uses_nothing_of_the_original_that_a_change_would_touch(tmp_path, name):
    copy_project(tmp_path)
    catalogue, before = Catalogue(Project(tmp_path)), contents(tmp_path)
    original = catalogue.mechanism(name)
    copy_mechanism(original, "my-patch")
    assert before.items() <= contents(tmp_path).items()
    copy = catalogue.mechanism("my-patch")
    assert (copy.spec, list(copy.models), copy.findings) == ("MyPatch", list(original.models), [])
    for sources in (copy.bound_sources, *(model.sources for model in copy.own_models)):
        assert sources.algorithm.name == "MyPatch"
        assert not {original.spec, original.module.stem} & {
            n for m in sources.modules.values() for n in m.imports
        }
    assert not [file for file in tmp_path.glob("c_reference/my-patch/*") if f'"{name}/' in file.read_text()]


def test_a_copy_is_checked_and_replayed(pgspec, own_project):
    assert "specs/Mine.tla" in pgspec("new", "mine", "--from", "clog", cwd=own_project).out
    assert pgspec("replay", "mine/skip-wait", "--json", cwd=own_project).result["damage"]
    assert "did you mean 'clog'" in pgspec("new", "other", "--from", "clogg", cwd=own_project).err
