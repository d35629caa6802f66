"""The checks that a mutant faces: those of `verify` and `make sanitize`, some at another length."""

import json
import math
import random
import re
import shlex
import signal
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pgspec
from pgspec.base.cache import cache_dir, digest
from pgspec.base.errors import PgspecError, Status
from pgspec.base.files import replacing, write_text
from pgspec.engines.c.running import c_arguments, run_explorer
from pgspec.jobs.explore.exploring import explorer_arguments
from pgspec.jobs.replay.cover import cover
from pgspec.jobs.replay.export import export_graph
from pgspec.jobs.replay.plan import plan_lines
from pgspec.jobs.replay.replaying import replay_arguments
from pgspec.jobs.validate.validating import validate_file
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import ExplorationPlan, Mechanism, Model, RecordingPlan
from pgspec.tla.values import Value, format_value

from .limited import Ending, run_limited
from .programs import Way

THREADED_CPU_SECONDS = 120
SHARE_OF_RECORDING, SHARE_OF_STRESS = 0.25, 0.1  # Of their rounds


class Undecided(Exception):
    """Neither a catch nor a pass."""


@dataclass(frozen=True)
class Outcome:
    caught: str | None  # How
    cpu_seconds: float = 0


def _identity_of_spec(mechanism: Mechanism, constants: dict[str, Value], *parts: str) -> str:
    """Comments are left out, and the code of pgspec that matters is put in."""
    modules = mechanism.bound_sources.modules.values()
    code = [line.rstrip() for module in modules for line in module.code.splitlines() if line.strip()]
    package = Path(pgspec.__file__).parent
    files = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".tla"))
    tool = [path.read_text() for path in files if path.relative_to(package).as_posix().startswith(parts)]
    return digest(code, {name: format_value(value) for name, value in constants.items()}, tool)


def _failure(ending: Ending) -> str | None:
    """Only what the program did to itself counts. A kill, or a machine short of something, does not."""
    last = ending.lines[-1] if ending.lines else ""
    if ending.stopped or ending.status == Status.UNEXPECTED:
        return last
    if ending.crashed:
        return f"crashed: {signal.Signals(-ending.status).name}"
    shortages = ("out of memory", "No space left", "cannot start a thread", "Too many open files")
    if ending.status == Status.BAD_INPUT and not any(shortage in last for shortage in shortages):
        return last
    if ending.status != 0:
        raise Undecided(f"status {ending.status} {last}".strip())
    return None


def _validated(bench: Workbench, file: Path) -> Outcome:
    try:
        result = validate_file(bench, file, witnesses=())
    except PgspecError as error:
        raise Undecided(str(error)) from None
    if result.verdict == "undecided":
        raise Undecided(result.undecided)
    return Outcome(f"round {result.rejection.round} is rejected" if result.rejection else None)


class Check(ABC):
    stage: str
    name: str
    way: Way

    @property
    @abstractmethod
    def identity(self) -> str:
        """Of all that its outcome depends on, apart from the program."""

    @abstractmethod
    def run(self, program: Path, folder: Path, usual_seconds: float | None) -> Outcome:
        """`usual_seconds` is the CPU time of the unchanged C, unless this is that run."""


class Replay(Check):
    stage = "replay"

    def __init__(self, bench: Workbench, model: Model, way: Way) -> None:
        self.bench, self.model, self.name, self.way = bench, model, model.name, way

    @cached_property
    def identity(self) -> str:
        constants = self.model.config.constants
        return _identity_of_spec(self.model.mechanism, constants, "engines/tlc/graph.py", "jobs/replay")

    def plan(self) -> Path:
        path = cache_dir() / "plans" / self.identity
        if not path.exists():
            graph = export_graph(self.bench, self.model)
            paths = list(cover(graph))
            random.Random(1).shuffle(paths)  # Neighbours are alike, so this meets a mismatch sooner.
            with replacing(path) as draft, draft.open("w") as file:
                file.writelines(f"{line}\n" for line in plan_lines(graph, paths, finish_rounds=False))
        return path

    def run(self, program: Path, folder: Path, usual_seconds: float | None) -> Outcome:
        limit = 3600 if usual_seconds is None else math.ceil(5 * usual_seconds + 1)
        command: list[str | Path] = [program, *replay_arguments(self.model)]
        ending = run_limited(command, folder, limit, lambda line: line.startswith('{"path"'), self.plan())
        if ending.stopped:
            finding = json.loads(ending.lines[-1])
            return Outcome(finding.get("mismatch") or finding["damage"])
        # Replay is one thread that never waits, so its CPU time measures its work.
        return Outcome("endless loop" if ending.out_of_cpu else _failure(ending), ending.cpu_seconds)


class Validation(Check):
    stage = "validation"

    def __init__(self, bench: Workbench, plan: RecordingPlan, way: Way) -> None:
        self.bench, self.plan, self.name, self.way = bench, plan, plan.name, way
        self.rounds = math.ceil(plan.rounds * SHARE_OF_RECORDING)

    @cached_property
    def identity(self) -> str:
        constants = self.plan.constants | {"rounds": self.rounds}
        return _identity_of_spec(self.plan.mechanism, constants, "jobs/validate", "tla/codes.py")

    def run(self, program: Path, folder: Path, usual_seconds: float | None) -> Outcome:
        file = folder / "recording.ndjson"
        command: list[str | Path] = [program, "--rounds", str(self.rounds)]
        command += c_arguments(self.plan.constants, ())
        # A round in which the C's own check fails is rejected whatever TLC finds.
        if failure := _failure(run_limited(command, folder, THREADED_CPU_SECONDS, stdout=file)):
            return Outcome(failure)
        return _validated(self.bench, file)


class Exploration(Check):
    """A planned one, with `times` its rounds and its sample."""

    def __init__(self, bench: Workbench, plan: ExplorationPlan, way: Way, times: int = 1) -> None:
        self.bench, self.name, self.way = bench, plan.name, way
        self.stage = "exploration" if times == 1 else "longer exploration"
        self.plan = replace(plan, rounds=plan.rounds * times, sample=plan.sample * times)

    @cached_property
    def identity(self) -> str:
        arguments: dict[str, Value] = {"arguments": " ".join(explorer_arguments(self.plan))}
        return _identity_of_spec(self.plan.mechanism, arguments, "jobs/validate", "tla/codes.py")

    def run(self, program: Path, folder: Path, usual_seconds: float | None) -> Outcome:
        try:
            run = run_explorer(self.bench, self.plan.mechanism, program, explorer_arguments(self.plan))
        except PgspecError as error:
            raise Undecided(str(error)) from None
        # A round that is sequentially consistent is one that the unchanged C has too.
        if run.damage or not run.weak_rounds or not run.recording:
            return Outcome(run.damage)
        write_text(file := folder / "recording.ndjson", run.recording)
        return _validated(self.bench, file)


class Sanitizer(Check):
    stage = "sanitizer"

    def __init__(self, arguments: str, way: Way, share: float = 1) -> None:
        self.way = way
        self.name = re.sub(r"(?<=--rounds )\d+", lambda n: str(math.ceil(int(n[0]) * share)), arguments)

    @property
    def identity(self) -> str:
        return self.name

    def run(self, program: Path, folder: Path, usual_seconds: float | None) -> Outcome:
        command: list[str | Path] = [program, *shlex.split(self.name)]
        report = re.compile(r"SUMMARY: (Thread|Address|UndefinedBehavior)Sanitizer")
        ending = run_limited(
            command,
            folder,
            THREADED_CPU_SECONDS,
            lambda line: bool(report.match(line)),
            stdout=folder / "out",
        )
        return Outcome(_failure(ending), ending.cpu_seconds)
