"""The C on weak memory."""

from collections.abc import Sequence
from typing import Any

import click

from pgspec.cli.completion import EXPLORATIONS, SAFEGUARDS
from pgspec.cli.options import bench_options, json_option, set_option, workbench
from pgspec.cli.output import finish
from pgspec.jobs.explore.exploring import Changes, explore_named
from pgspec.tla.config import Settings


@click.command()
@click.argument("names", nargs=-1, metavar="[MECHANISM | EXPLORATION]...", shell_complete=EXPLORATIONS)
@click.option("--rounds", type=int, metavar="N", help="How many to run, or to try.  [default: as planned]")
@click.option("--seed", type=int, metavar="S", help="For every choice.  [default: 1]")
@click.option("--exhaustive", is_flag=True, help="Run every execution, which takes a tiny workload.")
@click.option("--sample", type=int, metavar="N", help="Rounds to validate of each kind.  [default: 20]")
@click.option(
    "--omit", multiple=True, metavar="SAFEGUARD", shell_complete=SAFEGUARDS, help="Leave these out of the C."
)
@set_option
@bench_options
@json_option
def explore(
    names: Sequence[str],
    rounds: int | None,
    seed: int | None,
    exhaustive: bool,
    sample: int | None,
    omit: Sequence[str],
    settings: Settings,
    as_json: bool,
    **options: Any,
) -> None:
    """Run the C on C11's weak memory, to find missing barriers and data races on any machine."""
    omit = [word.strip() for words in omit for word in words.split(",") if word.strip()]
    with workbench(**options) as bench:
        results = explore_named(bench, names, Changes(settings, omit, seed, rounds, sample, exhaustive))
    finish(results, as_json)
