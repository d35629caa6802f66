"""Checking again on each save."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from pgspec import api
from pgspec.base.errors import PgspecError
from pgspec.base.files import shown
from pgspec.cli.options import workbench
from pgspec.cli.output import print_results
from pgspec.engines.tlc.pluscal import refresh_translation
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.targets import Target
from pgspec.jobs.workbench import Workbench
from pgspec.views.story import printable

Finder = Callable[[Workbench], list[Target]]
SUFFIXES = (".tla", ".cfg", ".toml")


def _folders(targets: Sequence[Target]) -> set[Path]:
    files = (path for t in targets for path in (t.config.path, *(m.path for m in t.sources.modules.values())))
    return {path.absolute().parent for path in files}


def _contents(folders: set[Path]) -> dict[Path, bytes]:
    files = (path for folder in folders for path in folder.iterdir() if path.suffix in SUFFIXES)
    return {path: path.read_bytes() for path in files if path.is_file()}


def _saves(folders: set[Path]) -> Iterator[None]:
    """Once as soon as it watches, and then whenever the files differ from those of the last time."""
    from watchfiles import watch

    last = None
    for changes in watch(*folders, recursive=False, rust_timeout=200, yield_on_timeout=True):
        if (changes or last is None) and (now := _contents(folders)) != last:
            last = now
            yield


def _translate(bench: Workbench, targets: Sequence[Target]) -> bool:
    """Whether that changed a file."""
    modules = {
        m.path: m for t in targets for m in t.sources.modules.values() if m.algorithm_offset is not None
    }
    written = [path for path, module in modules.items() if refresh_translation(bench, module)]
    for path in written:
        click.echo(f"Translated {shown(path)}", err=True)
    return bool(written)


def watch_and_check(find: Finder, options: dict[str, Any], as_json: bool) -> None:
    """Until it is interrupted. One model at a time, since an error ends all runs that go side by side."""
    with api.workbench(progress=False, **options) as lasting, sharing_jvms(lasting):
        for _ in _saves(_folders(find(lasting))):
            try:
                with workbench(**options) as fresh:
                    bench = replace(fresh, processes=lasting.processes)
                    if _translate(bench, targets := find(bench)):
                        continue  # That was a save too.
                    results = [check_target(bench, replace(target, modest=True)) for target in targets]
                print_results(results, as_json, verbose=False)
            except PgspecError as error:
                click.echo(f"pgspec: {printable(str(error))}", err=True)
            click.echo(f"{time.strftime('%X')} Watching for a save. Ctrl-C ends it.\n", err=True)
