"""The commands that write to a user's project."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from pgspec.base.errors import InputError
from pgspec.base.files import read_text, rewrite_text, shown
from pgspec.cli.completion import MECHANISMS
from pgspec.cli.options import PATH
from pgspec.engines.tlc.pluscal import refresh_translation
from pgspec.jobs.workbench import Workbench
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project
from pgspec.project.scaffolding import add_mechanism, copy_mechanism, copy_project
from pgspec.tla.config import Config
from pgspec.tla.module import Module


def _own_project() -> Project:
    """Never the installed one."""
    if project := Project.enclosing():
        return project
    raise InputError("this folder is not in a project. Start one with: pgspec init DIR")


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
def init(folder: Path) -> None:
    """Copy the specs, models and C into a project that you can edit."""
    click.echo(f"Copied {len(copy_project(folder))} files. Next: cd {shlex.quote(str(folder))}")


@click.command()
@click.argument("name")
@click.option("--from", "original", metavar="MECHANISM", shell_complete=MECHANISMS, help="Copy this one.")
@click.option("--weak-memory", is_flag=True, help="Start from one with loads, stores and barriers.")
def new(name: str, original: str | None, weak_memory: bool) -> None:
    """Add a tiny working mechanism, or a copy of one."""
    if original and weak_memory:
        raise InputError("--weak-memory and --from each say what to start from, so give only one")
    project = _own_project()
    if original:
        paths = copy_mechanism(Catalogue(project).mechanism(original), name)
    else:
        paths = add_mechanism(project, name, weak_memory)
    for path in paths:
        click.echo(shown(path))
    click.echo(f"Next: pgspec verify {name}")


@click.command()
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE.tla]...")
def translate(files: Sequence[Path]) -> None:
    """Refresh PlusCal translations. With no file: all of the project's, and its configs' defaults."""
    bench = Workbench()
    for path in files or sorted(_own_project().root.glob("specs/**/*.tla")):
        module = Module(path, read_text(path))
        if module.algorithm_offset is None:
            if files:
                raise InputError("there is no PlusCal algorithm in it", path)
        elif refresh_translation(bench, module):
            click.echo(f"Translated {shown(path)}")
    for model in () if files else bench.catalogue.models():
        written = Config.load(model.config_path)
        if (text := written.filled(model.mechanism.defaults).text) != written.text:
            rewrite_text(model.config_path, text)
            click.echo(f"Filled in {shown(model.config_path)}")
