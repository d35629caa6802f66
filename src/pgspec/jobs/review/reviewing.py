"""Which parts of which specs a patch touches, and what of it no spec covers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TypeVar

from pgspec.base.errors import InputError
from pgspec.base.files import name_within
from pgspec.engines.git import Repository
from pgspec.jobs.review.diffs import OUTSIDE, UNKNOWN, ChangedLine, Diff, parse_diff
from pgspec.jobs.review.mails import read_patch
from pgspec.jobs.review.next_models import models_taking
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Mechanism
from pgspec.project.source_map import MappedFunction, SourceMap, load_source_map

T = TypeVar("T")
SYNCHRONIZATION = {
    "barrier": r"pg_\w*_barrier\w*|\w*_membarrier_\w+|volatile",
    "atomic": r"pg_atomic_\w+|\w*ACCESS_ONCE|__(sync|atomic)_\w+|atomic_\w+",
    "lock": r"(LWLock|SpinLock|WALInsertLock|BufferLock|PGSemaphore|ConditionVariable)\w*\(|BM_LOCKED"
    r"|LW_(SHARED|EXCLUSIVE)|(Conditional)?(Lock|Unlock)[A-Z]\w*\(|(Set|Reset|Wait)Latch\w*\(",
}


def distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


def is_file(patched: str, mapped: str) -> bool:
    """A patch may have been made in a folder above the tree, or in one inside it."""
    return f"/{patched}".endswith(f"/{mapped}") or mapped.endswith(f"/{patched}")


def is_in(line: ChangedLine, function: MappedFunction) -> bool:
    return line.function == function.name and is_file(line.file, function.file)


def synchronization_of(line: ChangedLine) -> str | None:
    return next(
        (kind for kind, words in SYNCHRONIZATION.items() if re.search(rf"\b({words})", line.code)), None
    )


@dataclass(frozen=True)
class Touch:
    """The functions of one mechanism that a patch changes."""

    source: SourceMap
    functions: tuple[MappedFunction, ...]
    models: tuple[str, ...] = ()  # Small ones that take those labels between them

    @property
    def mechanism(self) -> Mechanism:
        return self.source.mechanism

    @property
    def spec(self) -> str:
        module = self.mechanism.sources.algorithm
        return name_within(self.mechanism.project.root, module.path if module else self.mechanism.module)

    @property
    def lines(self) -> dict[str, int]:
        """Of the spec, for each label that it still has."""
        known, touched = self.mechanism.sources.labels, (n for f in self.functions for n in f.labels)
        return {name: known[name].line for name in touched if name in known}

    @property
    def safeguards(self) -> dict[str, str | None]:
        """Each with a model that fails without it."""
        failing = [model for model in self.mechanism.models.values() if model.expected == "violated"]
        return {
            name: next((model.name for model in failing if name in model.config.omitted), None)
            for function in self.functions
            for name in function.safeguards
        }

    @property
    def commands(self) -> list[str]:
        """For one who changes the spec as the patch does."""
        return [
            *([f"pgspec check {' '.join(self.models)} --watch"] if self.models else []),
            f"pgspec check {self.mechanism.name}",
            *(f"pgspec needs {model}" for model in self.models[:1] if self.safeguards),
        ]

    def to_json(self) -> dict[str, object]:
        return {
            "mechanism": self.mechanism.name,
            "functions": [function.name for function in self.functions],
            "labels": list(self.lines),
            "safeguards": list(self.safeguards),
            "spec": self.spec,
            "lines": self.lines,
            "commit": self.source.commit,
            "until": self.source.until,
            "commands": self.commands,
        }


@dataclass(frozen=True)
class Gap:
    """What a patch changes in one file, and no label stands for."""

    file: str
    functions: tuple[str, ...]
    declarations: bool  # It changes code outside any function.
    unplaced: tuple[int, ...]  # Lines whose function the diff does not name
    near: tuple[str, ...]  # The mechanisms that model other functions of the file


@dataclass(frozen=True)
class Review:
    touches: tuple[Touch, ...]
    synchronization: tuple[tuple[ChangedLine, str, bool], ...]  # With its kind, and whether it is modelled
    gaps: tuple[Gap, ...]
    warnings: tuple[str, ...]
    read: tuple[str, ...] = ()  # The commits, if it is of a repository

    def more_json(self) -> dict[str, object]:
        return {
            "synchronization": [
                asdict(line) | {"kind": kind, "modelled": modelled}
                for line, kind, modelled in self.synchronization
            ],
            "not_covered": [asdict(gap) for gap in self.gaps],
            "warnings": self.warnings,
        }


def source_maps(bench: Workbench) -> list[SourceMap]:
    """Those that follow master come first."""
    maps = filter(None, map(load_source_map, bench.catalogue.mechanisms()))
    return sorted(maps, key=lambda source: bool(source.until))


def _gap(file: str, lines: Sequence[ChangedLine], maps: Sequence[SourceMap]) -> Gap:
    return Gap(
        file,
        tuple(distinct(line.function for line in lines if line.function not in (OUTSIDE, UNKNOWN))),
        any(line.function == OUTSIDE for line in lines),
        tuple(sorted({line.number for line in lines if line.function == UNKNOWN})),
        tuple(m.mechanism.name for m in maps if any(is_file(file, mapped) for mapped in m.files)),
    )


def review_diffs(maps: Sequence[SourceMap], diffs: Sequence[Diff]) -> Review:
    lines = [line for diff in diffs for line in diff.lines]
    places = {(line.file, line.function): line for line in lines}
    touches = [
        Touch(source, touched)
        for source in maps
        if (touched := tuple(f for f in source.functions if any(is_in(line, f) for line in places.values())))
    ]
    functions = [function for touch in touches for function in touch.functions]
    modelled = {place for place, line in places.items() if any(is_in(line, f) for f in functions)}
    rest: dict[str, list[ChangedLine]] = {
        file: [] for diff in diffs for file in diff.files if not file.endswith((".c", ".h"))
    }
    for line in lines:
        if (line.file, line.function) not in modelled:
            rest.setdefault(line.file, []).append(line)
    return Review(
        tuple(touches),
        tuple(
            (line, kind, (line.file, line.function) in modelled)
            for line in lines
            if (kind := synchronization_of(line))
        ),
        tuple(_gap(file, changed, maps) for file, changed in sorted(rest.items())),
        tuple(
            f"[source] of {touch.mechanism.name} has {', '.join(names)}, which the spec has not"
            for touch in touches
            if (names := touch.source.unknown_names)
        ),
    )


def review_files(bench: Workbench, files: dict[str, Path]) -> Review:
    """Each file by the name that errors give it."""
    return review_diffs(
        source_maps(bench), [diff for name, path in files.items() for diff in read_patch(path, name)]
    )


def review_commits(bench: Workbench, folder: Path, ranges: Sequence[str]) -> Review:
    commits = [commit for revisions in ranges for commit in Repository(bench, folder).commits(revisions)]
    if not commits:
        raise InputError(f"there are no commits in {' '.join(ranges)}", folder)
    review = review_diffs(source_maps(bench), [parse_diff(commit.diff, commit.hash) for commit in commits])
    return replace(review, read=tuple(f"{commit.hash} {commit.subject}" for commit in commits))


def with_models(bench: Workbench, review: Review) -> Review:
    def chosen(touch: Touch) -> Touch:
        return replace(touch, models=tuple(models_taking(bench, touch.mechanism, touch.lines)))

    return replace(review, touches=tuple(bench.side_by_side(chosen, review.touches)))
