"""Model checking."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from pgspec.base.errors import InputError
from pgspec.base.runner import Runner, cores
from pgspec.cli.completion import MODELS_OR_FILES
from pgspec.cli.options import (
    bench_options,
    config_option,
    json_option,
    library_option,
    set_option,
    workbench,
)
from pgspec.cli.output import finish, print_json
from pgspec.cli.watch import watch_and_check
from pgspec.engines.tlc.distributed import own_address, resolve, run_worker
from pgspec.engines.tlc.jar import find_jar
from pgspec.jobs.check.checking import check_target, check_targets
from pgspec.jobs.check.command import stock_command
from pgspec.jobs.check.distributed import Server
from pgspec.jobs.check.targets import SimulationOptions, find_targets
from pgspec.tla.config import Settings
from pgspec.views.story import printable

NO_AUTHENTICATION = (
    "Warning: distributed TLC has no authentication, and listens on every network interface. Whoever can "
    "reach this machine can read the spec, falsify the verdict, and perhaps run code here."
)
SAFETY_ONLY = "Warning: it checks safety only: invariants, action properties and deadlock."


def _announce(text: str) -> None:
    click.echo(printable(text), err=True)


def _server(address: str | None) -> Server:
    server = Server(resolve(address) if address else own_address(), _announce)
    _announce(NO_AUTHENTICATION)
    _announce(SAFETY_ONLY)
    if find_jar().is_1_8:
        _announce("Warning: recent 1.8 builds cannot take workers. If they fail, unset TLA2TOOLS_JAR.")
    if not address and server.address.startswith("127."):
        _announce("Workers on other machines need --address, as this one's name gives no address for them.")
    return server


@click.command()
@click.argument(
    "names", nargs=-1, metavar="[MECHANISM | MODEL | FILE.tla]...", shell_complete=MODELS_OR_FILES
)
@set_option
@config_option
@library_option
@click.option("--deep", is_flag=True, help="Run the larger configurations. An interrupted run resumes.")
@click.option("--simulate", is_flag=True, help="Try random behaviours. Finding nothing is undecided.")
@click.option("--seed", type=int, metavar="S", help="For --simulate.  [default: 1]")
@click.option("--behaviours", type=int, metavar="N", help="For --simulate.  [default: the model's, or 100]")
@click.option("--depth", type=int, metavar="N", help="The most steps in one of those.  [default: 10000]")
@click.option("--serve", is_flag=True, help="Share the work with `worker`s. Safety only; no authentication.")
@click.option("--address", metavar="HOST", help="For --serve: how the workers reach this machine.")
@click.option("--watch", is_flag=True, help="Translate and check again on each save.")
@click.option("--dry-run", is_flag=True, help="Print the plain TLC commands and run nothing.")
@bench_options
@json_option
def check(
    names: Sequence[str],
    settings: Settings,
    config: Path | None,
    library: Sequence[Path],
    deep: bool,
    simulate: bool,
    seed: int | None,
    behaviours: int | None,
    depth: int | None,
    serve: bool,
    address: str | None,
    watch: bool,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Run TLC. Your own file, or a changed model, is expected to hold."""
    if serve and (simulate or dry_run):
        raise InputError("--serve cannot be combined with --simulate or --dry-run")
    if address is not None and not serve:
        raise InputError("--address is only for --serve")
    random = SimulationOptions.of(simulate, seed, behaviours, depth)
    find = partial(
        find_targets,
        names=names,
        settings=settings,
        config=config,
        library=library,
        deep=deep,
        simulate=random,
    )
    if watch:
        if serve or dry_run or deep:
            raise InputError("--watch cannot be combined with --deep, --serve or --dry-run")
        watch_and_check(find, options, as_json)
        return
    with workbench(**options) as bench:
        targets = find(bench)
        if dry_run:
            commands = {target.name: stock_command(bench, target) for target in targets}
        elif not serve:
            results = check_targets(bench, targets)
        elif len(targets) == 1:
            results = [check_target(bench, targets[0], _server(address))]
        else:
            raise InputError(f"--serve takes one model at a time, not {len(targets)}")
    if not dry_run:
        finish(results, as_json, verbose=len(results) <= 3)
    if as_json:
        print_json([{"model": name, "command": command} for name, command in commands.items()])
    else:
        click.echo("\n".join(commands.values()))


@click.command()
@click.argument("host")
@click.option(
    "--timeout", type=click.FloatRange(0, 1e8, min_open=True), metavar="SECONDS", help="Give up then."
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Threads.  [default: one per core]")
def worker(host: str, timeout: float | None, jobs: int | None) -> None:
    """Work for the `check --serve` on HOST. Safety only; no authentication."""
    _announce(NO_AUTHENTICATION)
    _announce(SAFETY_ONLY)
    run_worker(Runner(timeout=timeout, threads=jobs or cores()), host, _announce)
