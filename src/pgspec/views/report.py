"""The report of `pgspec verify`: an index, and a page for each counterexample and rejection."""

import os
import platform
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pgspec.base.errors import Status, overall
from pgspec.base.files import write_text
from pgspec.base.version import VERSION
from pgspec.jobs import doctor
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.explore.result import ExploreResult
from pgspec.jobs.prove.obligations import ProveResult
from pgspec.jobs.replay.result import ReplayResult
from pgspec.jobs.validate.rejection import Rejection
from pgspec.jobs.verify.answers import Answer
from pgspec.jobs.verify.recordings import RecordingResult
from pgspec.jobs.verify.verifying import Result
from pgspec.project.catalogue import Catalogue
from pgspec.project.findings import GROUPS
from pgspec.project.mechanism import Model
from pgspec.project.server_binding import servers_followed
from pgspec.tla.trace import Trace
from pgspec.tla.values import format_constants
from pgspec.views.backdrop import Backdrop
from pgspec.views.markup import fill
from pgspec.views.page import render_page
from pgspec.views.summary import (
    PARTS,
    Row,
    left_out_words,
    not_produced_words,
    servers_words,
    summarize,
    verdict_of,
)


@dataclass
class Question:
    model: Model
    check: CheckResult
    page: str | None
    evidence: list[Row]

    @property
    def in_unsafe_design(self) -> bool:
        """Then a model that holds, with its luckier constants, is not drawn as good news."""
        unsafe = any(not each.safe and not each.shipped for each in self.model.mechanism.findings)
        return self.model.group() == "omitted" or (self.model.group() == "proposal" and unsafe)

    @property
    def status(self) -> Status:
        return overall(row.status for row in self.evidence)


@dataclass
class Chapter:
    """The results of one mechanism."""

    backdrop: Backdrop
    questions: dict[str, Question] = field(default_factory=dict)
    graphs: list[tuple[ReplayResult, Row]] = field(default_factory=list)
    recordings: list[tuple[RecordingResult, Row, str | None]] = field(default_factory=list)
    explorations: list[tuple[ExploreResult, Row]] = field(default_factory=list)
    proofs: list[tuple[ProveResult, Row]] = field(default_factory=list)
    statuses: Counter[Status] = field(default_factory=Counter)

    @property
    def groups(self) -> dict[str, list[Question]]:
        """By heading."""
        grouped = {key: [q for q in self.questions.values() if q.model.group() == key] for key in GROUPS}
        return {GROUPS[key]: questions for key, questions in grouped.items() if questions}


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M):
            return found[1]
    return platform.processor()


def _setting() -> dict[str, str]:
    """Reports get passed around, so the tools are given without their paths."""
    tools = {tool.tool: re.sub(r"(^|, )at .*", "", tool.detail) for tool in doctor.examine() if tool.found}
    hardware = (_processor(), platform.machine(), f"{os.cpu_count()} cores")
    return {
        "pgspec": VERSION,
        "Python": platform.python_version(),
        **{name: version for name, version in tools.items() if version},
        "Hardware": ", ".join(filter(None, hardware)),
        "System": f"{platform.system()} {platform.release()}",
    }


def _write_page(folder: Path, page: str, subject: Trace | Rejection | None, backdrop: Backdrop) -> str | None:
    if subject is None:
        (folder / page).unlink(missing_ok=True)  # An earlier run's would now mislead.
        return None
    row = "../" * page.count("/") + "index.html#" + page.removesuffix(".html")
    write_text(folder / page, render_page(subject, backdrop, row))
    return page


def write_report(
    catalogue: Catalogue,
    results: Sequence[Result],
    folder: Path,
    answers: Sequence[Answer] = (),
    left_out: dict[str, int] | None = None,
) -> Path:
    """Returns the index. A model's check comes before its replays, as `verify` gives them."""
    chapters: dict[str, Chapter] = {}
    rows = [summarize(result) for result in results]
    for result, row in zip(results, rows, strict=True):
        mechanism, _, name = row.name.partition("/")
        if mechanism not in chapters:
            chapters[mechanism] = Chapter(Backdrop.of_mechanism(catalogue.mechanism(mechanism)))
        chapter = chapters[mechanism]
        chapter.statuses[row.status] += 1
        if isinstance(result, CheckResult):
            model = catalogue.model(row.name)
            plain = model.mechanism is chapter.backdrop.mechanism
            backdrop = chapter.backdrop if plain else Backdrop.of_mechanism(model.mechanism)
            page = _write_page(folder, f"{row.name}.html", result.trace, backdrop)
            chapter.questions[row.name] = Question(model, result, page, [row])
        elif isinstance(result, ProveResult):
            chapter.proofs.append((result, row))
        elif isinstance(result, ExploreResult):
            chapter.explorations.append((result, summarize(result, verbose=True)))
        elif isinstance(result, ReplayResult):
            chapter.questions[row.name].evidence.append(summarize(result, verbose=True))
            if not result.counterexample:
                chapter.graphs.append((result, row))
        else:
            rejection = result.validation.rejection if result.validation else None
            page = _write_page(folder, f"{mechanism}/recordings/{name}.html", rejection, chapter.backdrop)
            chapter.recordings.append((result, row, page))
    index = fill(
        "report.html",
        chapters=chapters,
        answers=answers,
        parts=PARTS,
        verdict_of=verdict_of,
        servers_followed=servers_followed,
        servers_words=servers_words,
        left_out=left_out_words(left_out or {}),
        not_produced=not_produced_words(),
        statuses=Counter(row.status for row in rows),
        setting=_setting(),
        date=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        Status=Status,
        format_constants=format_constants,
    )
    write_text(folder / "index.html", index)
    return folder / "index.html"
