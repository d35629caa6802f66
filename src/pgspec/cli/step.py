"""Walking a spec by hand."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pgspec import api
from pgspec.base.errors import InputError
from pgspec.cli.completion import MODELS
from pgspec.cli.options import PATH, bench_options, json_option, set_option
from pgspec.cli.output import print_json
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.ask.walk import Walk
from pgspec.jobs.check.targets import find_target
from pgspec.tla.config import Settings
from pgspec.tla.values import format_constants, to_json
from pgspec.views import forms, terminal
from pgspec.views.story import printable

if TYPE_CHECKING:
    from pgspec.views.answers import WalkTeller

HELP = "Give numbers to take those steps, or: back, state, story, save FILE, quit."


def _save(walk: Walk, file: Path) -> str:
    if not walk.taken:
        raise InputError("choose an initial state first")
    forms.save(walk.trace(), file)
    return f"Saved {file}." + (f" The C follows it with: pgspec replay {file}" * (file.suffix == ".json"))


def _obey(teller: "WalkTeller", line: str) -> str:
    """What to say to it."""
    walk, (command, *rest) = teller.walk, line.split(maxsplit=1)
    if command in ("b", "back"):
        walk.back()
    elif command == "save" and rest:
        return _save(walk, Path(rest[0]))
    elif command == "state" and walk.taken:
        return "\n".join(format_constants({name: value}) for name, value in walk.taken[-1].step.state.items())
    elif command == "story" and walk.taken:
        return forms.tell(walk.trace(), teller.width)
    else:
        for word in line.split():
            if not (choice := {str(n): each for n, each in enumerate(walk.choices, start=1)}.get(word)):
                raise InputError(f"{word[:40]!r} is not one of the {len(walk.choices)} choices. {HELP}")
            walk.take(choice)
    return teller.menu()


def _converse(teller: "WalkTeller", on_stderr: bool) -> None:
    """A slip ends a script, but not a person's walk."""
    click.echo(f"{HELP}\n\n{teller.menu()}\n> ", nl=False, err=on_stderr)
    for number, line in enumerate(map(str.strip, sys.stdin), start=1):
        if line in ("q", "quit"):
            break
        try:
            answer = _obey(teller, line) if line else ""
        except (InputError, OSError) as error:
            if not sys.stdin.isatty():
                raise InputError(str(error), "standard input", number) from None
            answer = f"{error}\n{teller.menu()}"
        click.echo(f"\n{printable(answer)}\n> ", nl=False, err=on_stderr)
    click.echo(err=on_stderr)


def _to_json(teller: "WalkTeller") -> dict[str, object]:
    walk, trace = teller.walk, teller.walk.trace()
    return {
        "model": trace.model,
        "constants": {name: to_json(value) for name, value in trace.constants.items()},
        "path": [f"{step.process}:{step.action}" for step in trace.steps[1:]],
        "property": trace.violated or None,
        "enabled": [
            {
                "process": to_json(c.step.process or 0),
                "label": c.step.action,
                "text": teller.sentence(c, walk.taken),
            }
            for c in walk.choices
        ],
    }


@click.command()
@click.argument("name", metavar="MODEL", shell_complete=MODELS)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Save the walk there at the end.")
@set_option
@bench_options
@json_option
def step(name: str, output: Path | None, settings: Settings, as_json: bool, **options: Any) -> None:
    """Walk the spec by hand, choosing each step."""
    from pgspec.views.answers import WalkTeller
    from pgspec.views.backdrop import Backdrop

    if output:
        forms.require_known_form(output)
    with api.workbench(progress=False, **options) as bench, sharing_jvms(bench):
        walk = Walk(bench, find_target(bench, name, settings))
        width = terminal.story_width()
        teller = WalkTeller(walk, Backdrop.of_mechanism(walk.mechanism), width)
        _converse(teller, on_stderr=as_json)
    if output:
        click.echo(_save(walk, output), err=as_json)
    if as_json:
        print_json([_to_json(teller)])
