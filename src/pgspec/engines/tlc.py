"""Running TLC in a scratch folder of its own."""

import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote

from pgspec.cache import cache_dir, caching, digest, is_cached
from pgspec.engines.class_archive import archive_options
from pgspec.engines.pluscal import require_fresh_translations
from pgspec.engines.tlc_checkpoints import EVERY_FIVE_MINUTES, INTERVAL, Checkpoints, claim_checkpoints
from pgspec.engines.tlc_failures import why_undecided
from pgspec.engines.tlc_output import TlcOutput
from pgspec.engines.toolchain import OFFLINE, Jar, find_jar, find_java
from pgspec.errors import PgspecError
from pgspec.files import read_text
from pgspec.tla.source import Sources
from pgspec.workbench import Workbench

PARSING = re.compile(r"Parsing file (.*?\.tla)(?: \((?:jar:file:(.*)!)?.*\))?")
READS_FILES = {"Json", "IOUtils", "CSV"}


@dataclass(frozen=True)
class Simulation:
    """Random behaviours, in place of every state."""

    seed: int
    behaviours: int
    depth: int  # The most steps in one
    pace: str | None = None  # See SimulationPlan.


@dataclass(frozen=True)
class TlcJob:
    name: str  # For progress
    sources: Sources
    root: str  # The module to check
    config: str
    config_path: Path | None = None  # For errors
    generated: dict[str, str] = field(default_factory=dict)  # More modules, by name
    workers: int = 1  # One gives the same shortest counterexample every time.
    large: bool = False  # Worth the optimizing compiler and most of the memory
    heap: str | None = None  # For a large job that is known to need less
    cacheable: bool = False
    resumable: bool = False
    simulation: Simulation | None = None

    @property
    def files(self) -> dict[str, str]:
        modules = {name: module.text for name, module in self.sources.modules.items()} | self.generated
        return {f"{name}.tla": text for name, text in modules.items()} | {f"{self.root}.cfg": self.config}


@dataclass(frozen=True)
class TlcRun:
    output: TlcOutput
    undecided: str | None  # Why there is no verdict
    seconds: float
    cached: bool = False


def tlc_arguments(job: TlcJob, jar: Jar) -> list[str]:
    # A fixed fingerprint function makes the run repeatable.
    arguments = ["-workers", str(job.workers), "-fp", "0"]
    if random := job.simulation:
        arguments += ["-simulate", f"num={random.behaviours}", "-depth", str(random.depth)]
        arguments += ["-seed", str(random.seed)]
    return [*arguments, "-noGenerateSpecTE"] if jar.is_current else arguments


def java_arguments(job: TlcJob, jar: Jar) -> list[str]:
    # A quick model is over before the optimizing compiler would pay off.
    quick = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms128m", "-Xmx1500m"]
    large = [
        "-XX:+UseParallelGC" if job.workers > 1 else "-XX:+UseSerialGC",
        f"-Xmx{job.heap}" if job.heap else "-XX:MaxRAMPercentage=60",
    ]
    return [
        str(find_java().path),
        *(large if job.large else quick),
        *([EVERY_FIVE_MINUTES] if job.resumable else []),
        "-Xss16m",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        "-Duser.language=en",
        OFFLINE,
        *os.environ.get("PGSPEC_JAVA_OPTIONS", "").split(),
        "-cp",
        str(jar.path),
    ]


@contextmanager
def scratch_folder(files: dict[str, str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
        for name, text in files.items():
            (Path(scratch) / name).write_text(text, encoding="utf-8")
        (Path(scratch) / "tmp").mkdir()
        yield Path(scratch)


class _StartAgain(Exception):
    def __init__(self, job: TlcJob) -> None:
        self.job = job


def run_tlc(bench: Workbench, job: TlcJob, on_note: Callable[[str], None] | None = None) -> TlcRun:
    """Raises InputError if the spec or the config is at fault."""
    jar = find_jar()
    require_fresh_translations(bench, job.sources)
    options = os.environ.get("PGSPEC_JAVA_OPTIONS", "").split()
    properties = [word for word in options if word.startswith("-D") and not word.startswith(INTERVAL)]
    key = digest(jar.sha256, properties, tlc_arguments(job, jar), job.root, job.files)
    log = cache_dir() / "runs" / key if job.cacheable else None

    if log and bench.use_cache and is_cached(log):
        output = TlcOutput(on_note)
        for line in read_text(log).split("\n"):
            output.feed(line)
        if output.has_verdict:
            return TlcRun(output, None, 0, cached=True)

    try:
        with claim_checkpoints(key, bench.use_cache) if job.resumable else nullcontext() as checkpoints:
            if checkpoints:
                return _run_resumable(bench, job, on_note, log, checkpoints)
            return _run(bench, job, on_note, log)
    except _StartAgain as again:
        return run_tlc(bench, again.job, on_note)


def _run_resumable(
    bench: Workbench,
    job: TlcJob,
    on_note: Callable[[str], None] | None,
    log: Path | None,
    checkpoints: Checkpoints,
) -> TlcRun:
    resuming = checkpoints.latest is not None
    try:
        run = _run(bench, job, on_note, log, checkpoints)
    except PgspecError:
        checkpoints.discard()
        if resuming:  # The checkpoint may be what is at fault.
            raise _StartAgain(job) from None
        raise
    if run.undecided and checkpoints.latest:
        return replace(run, undecided=f"{run.undecided}; the same command resumes from the last checkpoint")
    checkpoints.discard()
    return run


def _run(
    bench: Workbench,
    job: TlcJob,
    on_note: Callable[[str], None] | None,
    log: Path | None,
    checkpoints: Checkpoints | None = None,
) -> TlcRun:
    jar = find_jar()
    java = [*java_arguments(job, jar), *archive_options(bench.processes, jar), "-Djava.io.tmpdir=tmp"]
    states = ["-metadir", str(checkpoints.folder) if checkpoints else "states"]
    if checkpoints and checkpoints.latest:
        states = ["-recover", str(checkpoints.latest)]
    command = [*java, "tlc2.TLC", "-tool", *states, *tlc_arguments(job, jar), job.root]
    earlier_warnings = checkpoints.warnings if checkpoints else []
    lines: list[str] = []

    def listen(line: str) -> None:
        warnings = len(output.warnings)
        output.feed(line)
        if log:
            lines.append(line)
        if checkpoints and len(output.warnings) > warnings:
            checkpoints.keep_warnings(output.warnings)
        if output.checks_liveness and job.workers > 1 and not jar.is_current:
            # Before 1.8, several workers can miss a violation of a temporal property.
            raise _StartAgain(replace(job, workers=1, resumable=False))
        unkeyed = checkpoints and PARSING.match(line) and _read_unkeyed_input(output, scratch, jar)
        if unkeyed or (checkpoints and output.checks_liveness):  # Only a search for safety is resumed.
            raise _StartAgain(replace(job, resumable=False))

    with bench.jvm_slots, bench.progress.task(job.name) as report, scratch_folder(job.files) as scratch:
        output, began = TlcOutput(on_note, report, warnings=[*earlier_warnings]), time.monotonic()
        lock = checkpoints.lock if checkpoints else None
        status = bench.processes.run(command, scratch, listen, bench.timeout, stdin=lock)

    undecided = (
        f"timed out after {bench.timeout:g} s" if status is None else why_undecided(job, output, status)
    )
    # The log would lack any earlier warnings.
    if log and not (undecided or earlier_warnings or _read_unkeyed_input(output, scratch, jar)):
        with caching(log) as draft:
            draft.write_text("\n".join(lines), encoding="utf-8")
    return TlcRun(output, undecided, time.monotonic() - began)


def _read_unkeyed_input(output: TlcOutput, scratch: Path, jar: Jar) -> bool:
    """Whether the verdict may rest on something other than the files that we gave TLC, and its jar."""
    for parsed in filter(None, map(PARSING.fullmatch, output.loose_text)):
        module, archive = Path(parsed[1]), parsed[2]
        if module.stem in READS_FILES or not (scratch / module).resolve().is_relative_to(scratch.resolve()):
            return True
        if archive and Path(unquote(archive)).resolve() != jar.path.resolve():
            return True
    return False
