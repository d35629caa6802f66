"""What has changed in the mapped functions since each spec was compared with them."""

from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import Status
from pgspec.engines.git import Commit, Repository
from pgspec.jobs.review.diffs import functions_in, parse_diff
from pgspec.jobs.review.reviewing import distinct, review_diffs, source_maps
from pgspec.jobs.workbench import Workbench
from pgspec.project.source_map import SourceMap


@dataclass(frozen=True)
class Change:
    commit: Commit
    functions: tuple[str, ...]
    kinds: tuple[str, ...]  # Of synchronization, in the lines that it changes there


@dataclass(frozen=True)
class Drift:
    source: SourceMap
    changes: tuple[Change, ...]
    missing: tuple[str, ...]  # Functions that are no longer in their files

    @property
    def status(self) -> Status:
        return Status.UNEXPECTED if self.changes or self.missing else Status.OK

    def to_json(self) -> dict[str, object]:
        return {
            "mechanism": self.source.mechanism.name,
            "commit": self.source.commit,
            "until": self.source.until,
            "commits": [
                {"commit": c.commit.hash, "date": c.commit.date, "subject": c.commit.subject}
                | {"functions": c.functions, "synchronization": c.kinds}
                for c in self.changes
            ],
            "missing": self.missing,
        }


def _change(source: SourceMap, commit: Commit) -> Change:
    review = review_diffs([source], [parse_diff(commit.diff, commit.hash)])
    return Change(
        commit,
        tuple(function.name for touch in review.touches for function in touch.functions),
        tuple(distinct(kind for _, kind, modelled in review.synchronization if modelled)),
    )


def _drift(repository: Repository, source: SourceMap, tip: str) -> Drift:
    tip = f"{source.until}^" if source.until else tip
    changes = (
        _change(source, commit) for commit in repository.commits(f"{source.commit}..{tip}", source.files)
    )
    present = {file: functions_in(repository.text(tip, file)) for file in source.files}
    return Drift(
        source,
        tuple(change for change in changes if change.functions),
        tuple(function.name for function in source.functions if function.name not in present[function.file]),
    )


def find_drift(bench: Workbench, folder: Path, tip: str) -> list[Drift]:
    return [_drift(Repository(bench, folder), source, tip) for source in source_maps(bench)]
