"""The functions that a notebook calls, and the commands of the same names."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, nullcontext
from os import PathLike, fspath
from pathlib import Path
from typing import TypeAlias

from pgspec.base.errors import InputError
from pgspec.base.progress import Progress
from pgspec.base.runner import cores, default_jobs
from pgspec.jobs.check.checking import check_targets
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.check.targets import SimulationOptions, find_targets
from pgspec.jobs.explore.exploring import Changes, explore_named
from pgspec.jobs.explore.result import ExploreResult
from pgspec.jobs.file_kinds import validate_input
from pgspec.jobs.validate.validating import ValidateResult
from pgspec.jobs.workbench import Workbench
from pgspec.tla import itf
from pgspec.tla.trace import Trace
from pgspec.tla.values import format_value
from pgspec.views.progress import progress_on_stderr

File: TypeAlias = str | PathLike[str]
Constant: TypeAlias = bool | int | str | Set[bool | int | str]


@contextmanager
def workbench(
    out: File, timeout: float | None, no_cache: bool, jobs: int | None, progress: bool
) -> Iterator[Workbench]:
    for name, limit in (("timeout", timeout), ("jobs", jobs)):
        if limit is not None and not limit > 0:
            raise InputError(f"{name} must be more than 0")
    with progress_on_stderr() if progress else nullcontext(Progress()) as listener:
        yield Workbench(
            out=Path(out),
            timeout=timeout if timeout and timeout < threading.TIMEOUT_MAX else None,
            use_cache=not no_cache,
            jobs=jobs or default_jobs(),
            threads=jobs or cores(),
            progress=listener,
        )


def _as_setting(name: str, value: Constant) -> str:
    if isinstance(value, str):
        return value
    members = value if isinstance(value, Set) else [value]
    if not all(isinstance(member, int | str) for member in members):
        raise InputError(f"{name} must be an integer, a boolean, a string or a set of those, not {value!r}")
    return format_value(frozenset(value) if isinstance(value, Set) else value)


def check(
    *names: File,
    constants: Mapping[str, Constant] | None = None,
    config: File | None = None,
    library: File | Sequence[File] = (),
    deep: bool = False,
    simulate: bool = False,
    seed: int | None = None,
    behaviours: int | None = None,
    depth: int | None = None,
    out: File = "out",
    timeout: float | None = None,
    no_cache: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> list[CheckResult]:
    """Run TLC on mechanisms, models or .tla files, as `pgspec check` does. Each model gives one result.

    A string in `constants` is read as `--set` reads it. Bad input raises `InputError`, and a missing
    tool `ToolError`. A run that ends without an answer has the verdict "undecided".
    """
    settings = {name: _as_setting(name, value) for name, value in (constants or {}).items()}
    folders = [Path(library)] if isinstance(library, str | PathLike) else [Path(folder) for folder in library]
    with workbench(out, timeout, no_cache, jobs, progress) as bench:
        named = [fspath(name) for name in names]
        random = SimulationOptions.of(simulate, seed, behaviours, depth)
        targets = find_targets(
            bench, named, settings, Path(config) if config else None, folders, deep, random
        )
        return check_targets(bench, targets)


def validate(
    *files: File,
    bindir: File | None = None,
    plot: File | None = None,
    out: File = "out",
    timeout: float | None = None,
    no_cache: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> list[ValidateResult]:
    """Judge recordings, or a server's WAL or history, as `pgspec validate` does. Each gives one result."""
    if not files:
        raise InputError("name at least one file to validate")
    if plot and len(files) != 1:
        raise InputError("a plot is of one dump or WAL folder")
    programs, picture = Path(bindir) if bindir else None, Path(plot) if plot else None
    with workbench(out, timeout, no_cache, jobs, progress) as bench:
        return bench.side_by_side(lambda file: validate_input(bench, Path(file), programs, picture), files)


def explore(
    *names: str,
    constants: Mapping[str, Constant] | None = None,
    omit: str | Iterable[str] = (),
    seed: int | None = None,
    rounds: int | None = None,
    sample: int | None = None,
    exhaustive: bool = False,
    out: File = "out",
    timeout: float | None = None,
    no_cache: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> list[ExploreResult]:
    """Run the C on C11's weak memory, as `pgspec explore` does. Each exploration gives one result."""
    settings = {name: _as_setting(name, value) for name, value in (constants or {}).items()}
    changes = Changes(
        settings, [omit] if isinstance(omit, str) else list(omit), seed, rounds, sample, exhaustive
    )
    with workbench(out, timeout, no_cache, jobs, progress) as bench:
        return explore_named(bench, names, changes)


def load_trace(file: File) -> Trace:
    """Read an ITF file, from pgspec, Apalache or Quint."""
    return itf.load_trace(Path(file))
