"""The command line: a thin layer over the other modules."""

import gc
import io
import signal
import sys
from typing import NoReturn

import click

from pgspec import __version__
from pgspec.base.errors import PgspecError, Status
from pgspec.cli import (
    ask,
    check,
    completion,
    edit,
    explore,
    hunt,
    prove,
    read,
    record,
    replay,
    review,
    step,
    tools,
    validate,
    verify,
)
from pgspec.views.story import printable

INTERRUPTED = 130
COMMANDS = {
    "See what is known": [verify.verify, read.list_models, read.show],
    "Review a patch, and change a spec to match": [review.review, edit.init, edit.new, edit.translate],
    "Ask a spec": [check.check, ask.reach, ask.needs, step.step, prove.prove],
    "Hold code against a spec": [replay.replay, explore.explore, record.record, validate.validate, hunt.hunt],
    "Set up": [tools.examine_tools, tools.install, check.worker, completion.completion],
}


class _ByPurpose(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for purpose, commands in COMMANDS.items():
            with formatter.section(purpose):
                formatter.write_dl([(str(c.name).ljust(width), c.get_short_help_str(99)) for c in commands])


@click.group(
    cls=_ByPurpose,
    commands=[command for commands in COMMANDS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def pgspec() -> None:
    """Is this PostgreSQL concurrency change safe?

    Exit status: 0 as expected, 1 not as expected, 2 bad input, 3 undecided.
    """


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"pgspec: {printable(message)}", err=True)
    sys.exit(status)


def main() -> None:
    gc.set_threshold(100_000)  # Graphs and recordings are millions of objects, with no cycles among them.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A spec may hold letters that the locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    for ending in (signal.SIGTERM, signal.SIGHUP):  # Clean up as for Ctrl-C.
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.default_int_handler)
    try:
        sys.exit(pgspec.main(prog_name="pgspec", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(Status.BAD_INPUT)
    except click.Abort:
        _fail("interrupted", INTERRUPTED)
    except PgspecError as error:
        _fail(str(error), error.status)
    except OSError as error:  # Such as a full disk, or a folder that cannot be written
        _fail(
            ": ".join(str(part) for part in (error.filename, error.strerror or error) if part),
            Status.UNDECIDED,
        )
