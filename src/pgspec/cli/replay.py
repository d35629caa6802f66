"""Spec to C, or to a real server."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pgspec.base.errors import InputError
from pgspec.cli.completion import MODELS_OR_FILES
from pgspec.cli.options import PATH, bench_options, bindir_option, json_option, set_option, workbench
from pgspec.cli.output import finish
from pgspec.jobs.drive import driving
from pgspec.jobs.replay import replaying
from pgspec.jobs.replay.result import ReplayResult
from pgspec.tla.config import Settings


@click.command()
@click.argument("names", nargs=-1, metavar="[MECHANISM | MODEL | TRACE]...", shell_complete=MODELS_OR_FILES)
@click.option("--postgres", is_flag=True, help="Drive a scratch PostgreSQL server under gdb, and not the C.")
@bindir_option
@click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="With --postgres, write a counterexample's script."
)
@set_option
@bench_options
@json_option
def replay(
    names: Sequence[str],
    postgres: bool,
    bindir: Path | None,
    output: Path | None,
    settings: Settings,
    as_json: bool,
    **options: Any,
) -> None:
    """Drive the C or a server along a model's edges, or a trace."""
    if not postgres and (bindir or output):
        raise InputError(f"{'--bindir' if bindir else '-o'} needs --postgres")
    with workbench(**options) as bench:
        results: Sequence[ReplayResult] = (
            driving.drive_asked(bench, names, settings, bindir, output)
            if postgres
            else replaying.replay_asked(bench, names, settings)
        )
    finish(results, as_json)
