"""The commands that are for reading: the questions, and the counterexamples."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pgspec.base.errors import InputError
from pgspec.cli.completion import MECHANISMS, MODELS_OR_FILES
from pgspec.cli.options import (
    PATH,
    bench_options,
    bindir_option,
    config_option,
    json_option,
    library_option,
    set_option,
    workbench,
)
from pgspec.cli.output import print_json
from pgspec.jobs.subjects import find_subject
from pgspec.jobs.workbench import Workbench
from pgspec.tla.config import Settings
from pgspec.views import forms, terminal
from pgspec.views.story import MAIL_WIDTH


@click.command("list")
@click.argument("mechanisms", nargs=-1, shell_complete=MECHANISMS)
@json_option
def list_models(mechanisms: Sequence[str], as_json: bool) -> None:
    """The models, their questions and their expected verdicts."""
    models = Workbench().catalogue.models(mechanisms)
    if as_json:
        print_json(
            [
                {
                    "model": m.name,
                    "question": m.question,
                    "expected": m.expected,
                    "property": m.property,
                    "source": m.source,
                }
                for m in models
            ]
        )
    else:
        terminal.print_models(models)


@click.command()
@click.argument("name", metavar="MODEL | FILE", shell_complete=MODELS_OR_FILES)
@click.option("-o", "--output", type=PATH, metavar="FILE", help=f"Write {', '.join(forms.FORMS)}.")
@click.option("--full", is_flag=True, help="Tell every step, with the spec's own variables.")
@set_option
@config_option
@library_option
@bindir_option
@bench_options
def show(
    name: str,
    output: Path | None,
    full: bool,
    settings: Settings,
    config: Path | None,
    library: Sequence[Path],
    bindir: Path | None,
    **options: Any,
) -> None:
    """Tell the story of a counterexample, or of a rejected recording."""
    if output:
        forms.require_known_form(output)
        if output.resolve() == Path(name).resolve():
            raise InputError("this is what is to be shown, so it is not replaced", output)
    with workbench(**options) as bench:
        subject = find_subject(bench, name, settings, config, library, bindir)
    own_spec = Path(name) if name.endswith(".tla") else None
    if output:
        forms.save(subject, output, own_spec, library, full)
    else:
        terminal.print_story(forms.tell(subject, terminal.story_width(MAIL_WIDTH), full, own_spec, library))
