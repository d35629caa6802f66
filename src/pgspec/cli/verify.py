"""The main job."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from pgspec.base.errors import overall
from pgspec.base.files import require_replaceable, shown, write_text
from pgspec.cli.completion import MECHANISMS
from pgspec.cli.options import PATH, bench_options, json_option, workbench
from pgspec.cli.output import print_json
from pgspec.jobs.verify import verifying
from pgspec.jobs.verify.answers import answers
from pgspec.jobs.verify.scope import left_out
from pgspec.views import terminal


@click.command()
@click.argument("names", nargs=-1, metavar="[MECHANISM]...", shell_complete=MECHANISMS)
@click.option("--quick", is_flag=True, help="Only the models behind the findings, and a sample of the rest.")
@click.option("--verbose", is_flag=True, help="List every result, not only those that are not as expected.")
@click.option("--junit", type=PATH, metavar="FILE", help="Also write the results as JUnit XML.")
@bench_options
@json_option
def verify(
    names: Sequence[str], quick: bool, verbose: bool, junit: Path | None, as_json: bool, **options: Any
) -> None:
    """Prove, check, and hold the C against the specs. It ends with the findings and a report."""
    from pgspec.views.junit import to_junit
    from pgspec.views.report import write_report

    if junit:
        require_replaceable(junit, "XML", lambda start: start.lstrip().startswith("<"))
    with workbench(**options) as bench:
        mechanisms = bench.catalogue.mechanisms(names)
        results = verifying.verify(bench, mechanisms, quick)
    found, skipped = answers(mechanisms, results), left_out(mechanisms) if quick else {}
    if as_json:
        findings = [answer.to_json() for answer in found]
        print_json([result.to_json() for result in results], findings=findings, left_out=skipped or None)
    else:
        terminal.print_answers(results, found, skipped, every_row=verbose or not found)
    if provable := [m.name for m in mechanisms if m.proof]:
        click.echo(f"Proofs not run: pgspec prove {' '.join(provable)}", err=True)
    if junit:
        write_text(junit, to_junit(results))
    report = write_report(bench.catalogue, results, bench.out / "report", found, skipped)
    click.echo(f"Report: {shown(report)}", err=True)
    sys.exit(overall(result.status for result in results))
