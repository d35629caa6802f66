"""Shell completion, with the names in the project at hand."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import click
from click.shell_completion import CompletionItem, get_completion_class

from pgspec.base.errors import PgspecError
from pgspec.project.catalogue import Catalogue
from pgspec.project.folders import Project

Names = Callable[[Catalogue, click.Context, str], Iterable[str]]
Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def _completer(names: Names, or_files: bool = False) -> Completer:
    def complete(context: click.Context, _parameter: click.Parameter, typed: str) -> list[CompletionItem]:
        found = []
        with suppress(PgspecError, OSError):  # A half-edited project must not spill onto the prompt.
            known = names(Catalogue(Project.find()), context, typed)
            found = [CompletionItem(name) for name in known if name.startswith(typed)]
        # A shell completes either words or files.
        return [CompletionItem(typed, type="file")] if or_files and not found else found

    return complete


def _models(catalogue: Catalogue, _context: click.Context, typed: str) -> list[str]:
    """A mechanism's models appear once no other mechanism fits."""
    fitting = [
        name for name in catalogue.names if f"{name}/".startswith(typed) or typed.startswith(f"{name}/")
    ]
    return fitting + [model.name for model in catalogue.models(fitting)] if len(fitting) == 1 else fitting


def _explorations(catalogue: Catalogue, _context: click.Context, typed: str) -> list[str]:
    name, slash, _ = typed.partition("/")
    return (
        [plan.name for plan in catalogue.mechanism(name).explorations.values()] if slash else catalogue.names
    )


def _safeguards(catalogue: Catalogue, context: click.Context, _typed: str) -> list[str]:
    # Until the option has its value, click leaves the argument among those not yet parsed.
    words = [context.params.get("name"), *context.args]
    return [
        guard for name in catalogue.names if name in words for guard in catalogue.mechanism(name).safeguards
    ]


EXPLORATIONS = _completer(_explorations)
MECHANISMS = _completer(lambda catalogue, _context, _typed: catalogue.names)
MODELS = _completer(_models)
MODELS_OR_FILES = _completer(_models, or_files=True)
SAFEGUARDS = _completer(_safeguards)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "fish", "zsh"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a script for shell completion.

    In ~/.bashrc: eval "$(pgspec completion bash)"
    """
    script = get_completion_class(shell)
    assert script
    click.echo(script(context.find_root().command, {}, "pgspec", "_PGSPEC_COMPLETE").source())
