"""Questions with no config to write."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pgspec.base.errors import InputError, overall
from pgspec.cli.completion import MODELS, MODELS_OR_FILES
from pgspec.cli.options import (
    PATH,
    bench_options,
    config_option,
    json_option,
    library_option,
    set_option,
    workbench,
)
from pgspec.cli.output import print_json
from pgspec.jobs.ask import reach as reaching
from pgspec.jobs.ask.needs import find_needs
from pgspec.jobs.check.targets import find_target
from pgspec.tla.config import Settings
from pgspec.views import forms, terminal


@click.command()
@click.argument("name", metavar="MODEL | FILE.tla", shell_complete=MODELS_OR_FILES)
@click.argument("expression")
@click.option("-o", "--output", type=PATH, metavar="FILE", help=f"Write the way as {', '.join(forms.FORMS)}.")
@click.option("--full", is_flag=True, help="Tell it with the spec's own variables.")
@set_option
@config_option
@library_option
@bench_options
@json_option
def reach(
    name: str,
    expression: str,
    output: Path | None,
    full: bool,
    settings: Settings,
    config: Path | None,
    library: Sequence[Path],
    as_json: bool,
    **options: Any,
) -> None:
    """Can this happen? Find the shortest way there.

    EXPRESSION is TLA+, such as the name of a witness. With primes, it is about a step.
    """
    from pgspec.views.answers import tell_reach

    if output:
        forms.require_known_form(output)
    with workbench(**options) as bench:
        result = reaching.reach(bench, find_target(bench, name, settings, config, library), expression)
    if output and result.trace:
        forms.save(result.trace, output, Path(name) if name.endswith(".tla") else None, library, full)
    if as_json:
        print_json([result.to_json()])
    else:
        terminal.print_story(tell_reach(result, terminal.story_width(), full))
    sys.exit(result.status)


@click.command()
@click.argument("name", metavar="MODEL", shell_complete=MODELS)
@set_option
@bench_options
@json_option
def needs(name: str, settings: Settings, as_json: bool, **options: Any) -> None:
    """Which safeguards does it need, on which memory?"""
    from pgspec.views.answers import needs_notes, needs_rows, paragraphs

    with workbench(**options) as bench:
        if not (model := find_target(bench, name).model):
            raise InputError("only a model has safeguards", name)
        found = find_needs(bench, model, settings)
    if as_json:
        print_json([need.to_json() for need in found])
    else:
        headings, *rows = needs_rows(found)
        terminal.print_table(headings, rows)
        click.echo(f"\n{paragraphs([*needs_notes(found)], terminal.story_width())}")
    sys.exit(overall(need.status for need in found))
