"""Run as `python -m bench.mutation`, or `make mutants`."""

import json
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from pgspec.base.cache import digest
from pgspec.base.errors import PgspecError
from pgspec.base.files import write_text
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project

from .operators import Mutant, mutants_of
from .scores import Labels, problems, tables
from .trials import STAGES, Fate, Trials

HERE = Path(__file__).resolve().parent
SCOPE: dict[str, Any] = tomllib.loads((HERE / "scope.toml").read_text())
TLC_SECONDS = 600


def all_mutants(project: Project, mechanism: str) -> Iterator[Mutant]:
    scope = SCOPE["mechanisms"][mechanism]
    for file in (f"{mechanism}/{name}" for name in scope["files"]):
        text = (project.c_reference / file).read_text()
        yield from mutants_of(file, text, {*SCOPE["spare"], *scope.get("spare", ())})


def sample(mutants: Sequence[Mutant], size: int, seed: int) -> list[Mutant]:
    """Ranked by a hash, so that a larger size or an edit elsewhere keeps the same ones.

    Those of atomic accesses are few, and all of them are taken as well.
    """
    atomic = [mutant for mutant in mutants if mutant.operator in ("split", "order")]
    others = [mutant for mutant in mutants if mutant not in atomic]
    return sorted(others, key=lambda mutant: digest(seed, mutant.name))[:size] + atomic


@click.command()
@click.argument("mechanisms", nargs=-1, type=click.Choice(list(SCOPE["mechanisms"])))
@click.option("--size", type=click.IntRange(0), default=62, show_default=True, help="Mutants per mechanism.")
@click.option("--seed", default=1, show_default=True)
@click.option("--only", metavar="TEXT", help="In place of a sample, every mutant whose name has this.")
@click.option("--until", type=click.Choice(STAGES), default=STAGES[-1], help="The last stage to run.")
@click.option("--audit", is_flag=True, help="Go on after replay even with a mutant labelled equivalent.")
def main(mechanisms: Sequence[str], size: int, seed: int, only: str | None, until: str, audit: bool) -> None:
    """Change the C mechanically, and count the changes that the checks notice."""
    bench = Workbench(Project(HERE.parents[1]), timeout=TLC_SECONDS, jobs=1)
    labels, fates, population = Labels.load(HERE / "survivors.toml"), dict[Mutant, Fate](), set[str]()
    for name in mechanisms or SCOPE["mechanisms"]:
        mutants = list(all_mutants(bench.project, name))
        population.update(mutant.name for mutant in mutants)
        chosen = [m for m in mutants if only in m.name] if only else sample(mutants, size, seed)
        with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch, sharing_jvms(bench):
            trials = Trials(bench, bench.catalogue.mechanism(name), Path(scratch))
            for mutant in chosen:
                last = "replay" if mutant.name in labels.equivalent and not audit else until
                fates[mutant] = trials.fate(mutant, STAGES[: STAGES.index(last) + 1])
                click.echo(f"{fates[mutant].verdict:18}  {mutant.name}", err=True)

    rows = [{"mutant": mutant.name, "line": mutant.line, **vars(fate)} for mutant, fate in fates.items()]
    write_text(bench.out / "mutants.json", json.dumps({"results": rows}, indent=1))
    click.echo(f"{len(fates)} of {len(population)} possible mutants\n\n{tables(fates, labels)}")
    if found := list(problems(fates, labels, population)):
        sys.exit("\n".join(found))


if __name__ == "__main__":
    try:
        main()
    except PgspecError as error:
        sys.exit(str(error))
