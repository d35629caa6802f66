"""Tables and stories on standard output."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pgspec.base.errors import Status
from pgspec.base.files import shown
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.doctor import Tool
from pgspec.jobs.explore.result import ExploreResult
from pgspec.jobs.postgres.result import ServerResult
from pgspec.jobs.prove.obligations import ProveResult
from pgspec.jobs.validate.validating import ValidateResult
from pgspec.jobs.verify.answers import Answer
from pgspec.project.mechanism import Model
from pgspec.tla.values import format_constants
from pgspec.views.story import printable
from pgspec.views.summary import (
    PARTS,
    AnyResult,
    left_out_words,
    not_produced_words,
    servers_words,
    summarize,
    verdict_of,
)

MARKS = {
    Status.OK: Text("ok", "green"),
    Status.UNEXPECTED: Text("FAIL", "bold red"),
    Status.UNDECIDED: Text("??", "bold yellow"),
}
TONES = {"good": "bold green", "bad": "bold red", "warn": "bold yellow"}
ANSWER_WIDTH, ANSWER_INDENT = 110, 10


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000  # A file or a pipe has no edge to wrap at.
    return console


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    console, table = _console(), Table(box=None, pad_edge=False, padding=(0, 1))
    for heading in headings:
        table.add_column(heading, justify="right" if heading == "time" else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    for line in console.render_lines(table, pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text, soft_wrap=True)


def _scope(result: AnyResult) -> list[str]:
    """What a verdict is about."""
    if isinstance(result, CheckResult):
        project = (
            [f"with the specs of {shown(result.project)}"]
            if result.project and result.project != Path.cwd()
            else []
        )
        printed = ["the spec printed:", *(f"  {line}" for line in result.printed)] if result.printed else []
        return [
            f"checked for: {', '.join(result.checked) or 'nothing'}",
            *_constants(result),
            *project,
            *printed,
        ]
    if isinstance(result, ServerResult) and result.input == "wal":
        return []  # Its constants are the judge's, and say nothing of the server.
    return _constants(result) if isinstance(result, ProveResult | ValidateResult | ExploreResult) else []


def _constants(result: CheckResult | ProveResult | ValidateResult | ExploreResult) -> list[str]:
    return [f"with {format_constants(result.constants)}"] if result.constants else []


def _closing_line(rows: Sequence[AnyResult]) -> str:
    words = {Status.OK: "as expected", Status.UNEXPECTED: "not as expected", Status.UNDECIDED: "undecided"}
    counts = {word: sum(row.status is status for row in rows) for status, word in words.items()}
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count) or "nothing to do"


def _print_rows(results: Sequence[AnyResult], verbose: bool) -> None:
    rows = [summarize(result, verbose) for result in results]
    print_table(
        ["", "model", "evidence", "verdict", "size", "time"],
        (
            [
                MARKS[r.status],
                r.name,
                r.evidence,
                r.verdict,
                r.size,
                "cached" if r.seconds is None else f"{r.seconds:.1f} s",
            ]
            for r in rows
        ),
    )
    console = _console()
    for result, row in zip(results, rows, strict=True):
        if notes := [*(_scope(result) if verbose else []), *row.scope, *row.notes]:
            console.print(f"\n{row.name}", style="bold")
            for note in notes:
                console.print(textwrap.indent(printable(note.rstrip()), "  "), soft_wrap=True)
    console.print()


def print_results(results: Sequence[AnyResult], verbose: bool) -> None:
    _print_rows(results, verbose)
    if any(isinstance(result, ExploreResult) and result.verdict == "passed" for result in results):
        _console().print(not_produced_words())
    _console().print(_closing_line(results))


def _print_answer(console: Console, answer: Answer) -> None:
    finding, (word, tone) = answer.finding, verdict_of(answer)
    paragraphs = [f"{finding.design}: {finding.says}", *([f"Mend: {finding.mend}"] if finding.mend else [])]
    paragraphs.append(servers_words(answer.servers))
    width = min(console.width, ANSWER_WIDTH) - ANSWER_INDENT
    first, *rest = (line for each in paragraphs for line in textwrap.wrap(printable(each), width))
    console.print(
        Text.assemble((f"  {word.upper()} ".ljust(ANSWER_INDENT), TONES[tone]), first), soft_wrap=True
    )
    for line in rest:
        console.print(" " * ANSWER_INDENT + line, soft_wrap=True)


def print_answers(
    results: Sequence[AnyResult], answers: Sequence[Answer], left_out: dict[str, int], every_row: bool
) -> None:
    """The end of `verify`."""
    if listed := [result for result in results if every_row or summarize(result).notes or result.status]:
        _print_rows(listed, verbose=False)
    console = _console()
    for shipped, part in groupby(answers, key=lambda answer: answer.finding.shipped):
        console.print(PARTS[shipped], style="bold")
        for answer in part:
            _print_answer(console, answer)
    if answers:
        console.print("Each is about a bounded model of the design. The report says what each leaves out.")
    if cores := [
        r.core for r in results if isinstance(r, ProveResult) and r.core and r.sizes == "any" and not r.status
    ]:
        console.print(f"Proved for any size: {', '.join(cores)}.", soft_wrap=True)
    console.print(f"Results: {_closing_line(results)}. {left_out_words(left_out)}".strip(), soft_wrap=True)


def print_models(models: Sequence[Model]) -> None:
    print_table(
        ["model", "expected", "question"], ([model.name, model.expected, model.question] for model in models)
    )


def print_tools(tools: Sequence[Tool]) -> None:
    missing = {True: Text("missing", "bold red"), False: Text("absent", "yellow")}
    print_table(
        ["tool", "", ""],
        ([t.tool, Text("found", "green") if t.found else missing[t.required], t.detail] for t in tools),
    )


def story_width(off_terminal: int = ANSWER_WIDTH) -> int:
    console = _console()
    return min(max(console.width, 60), ANSWER_WIDTH) if console.is_terminal else off_terminal


def print_story(story: str) -> None:
    text = Text(story.rstrip("\n"))
    text.highlight_regex(r"(?m)^ *(\d+\.? |\(\d+ steps? of .*)", "dim")
    text.highlight_regex(r"(?m)^---.*", "yellow")
    text.highlight_regex(r"\w+ is (violated|rejected)", "bold red")
    text.highlight_regex(r"[\w.\[\]\"]+(?= = )", "cyan")
    _console().print(text, soft_wrap=True)
