"""Spec to C."""

from collections.abc import Sequence
from typing import Any

import click

from pgspec.cli.completion import MODELS_OR_FILES
from pgspec.cli.options import bench_options, json_option, set_option, workbench
from pgspec.cli.output import finish
from pgspec.jobs.replay import replaying
from pgspec.tla.config import Settings


@click.command()
@click.argument("names", nargs=-1, metavar="[MECHANISM | MODEL | TRACE]...", shell_complete=MODELS_OR_FILES)
@set_option
@bench_options
@json_option
def replay(names: Sequence[str], settings: Settings, as_json: bool, **options: Any) -> None:
    """Drive the C along every edge of a model, or along a trace."""
    with workbench(**options) as bench:
        results = replaying.replay_asked(bench, names, settings)
    finish(results, as_json)
