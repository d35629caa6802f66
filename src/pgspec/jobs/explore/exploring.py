"""Running the C on C11's weak memory, and judging it by its own checks and by the spec."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pgspec.base.errors import InputError, ToolError, unknown
from pgspec.base.files import read_text, write_text
from pgspec.engines.c.building import build
from pgspec.engines.c.running import Exploration, c_arguments, run_explorer
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.explore.result import ExploreResult
from pgspec.jobs.validate.recording import read_recording
from pgspec.jobs.validate.validating import validate_file
from pgspec.jobs.workbench import Workbench
from pgspec.project.catalogue import Catalogue
from pgspec.project.mechanism import ExplorationPlan, Mechanism
from pgspec.tla.config import Settings, parse_settings

ROUNDS, TRIES = 10_000, 1_000_000  # For a seeded and an exhaustive exploration that no manifest plans


@dataclass(frozen=True)
class Changes:
    """What the user asks for in place of the manifest's."""

    settings: Settings = field(default_factory=dict)
    omit: Sequence[str] = ()
    seed: int | None = None
    rounds: int | None = None
    sample: int | None = None
    exhaustive: bool = False

    def __post_init__(self) -> None:
        for name, least in (("seed", 0), ("rounds", 1), ("sample", 1)):
            if (value := getattr(self, name)) is not None and not least <= value < 2**31:
                raise InputError(f"{name} must be at least {least}, and fit in 32 bits")
        if self.exhaustive and self.seed is not None:
            raise InputError("an exhaustive exploration has no seed")

    def applied_to(self, plan: ExplorationPlan) -> ExplorationPlan:
        plan.mechanism.require_safeguards(self.omit)
        return replace(
            plan,
            constants=plan.constants | parse_settings(self.settings, plan.mechanism.c_constants),
            omit=tuple(dict.fromkeys([*plan.omit, *self.omit])),
            seed=plan.seed if self.seed is None else self.seed,
            rounds=self.rounds or (TRIES if self.exhaustive and not plan.exhaustive else plan.rounds),
            sample=self.sample or plan.sample,
            exhaustive=self.exhaustive or plan.exhaustive,
        )


def _plans_of(mechanism: Mechanism, changes: Changes) -> list[ExplorationPlan]:
    """Another workload starts from the C's defaults, as a recording does."""
    planned = [plan for plan in mechanism.explorations.values() if not (plan.omit and changes.omit)]
    if planned and not (changes.settings or changes.exhaustive):
        return planned
    return [ExplorationPlan(f"{mechanism.name}/own", mechanism, ROUNDS)]


def find_plans(catalogue: Catalogue, names: Sequence[str], changes: Changes) -> list[ExplorationPlan]:
    """The explorations named, and those of the mechanisms named; or all."""
    if changes.settings and not names:
        raise InputError("--set needs the name of a mechanism or an exploration")
    plans: list[ExplorationPlan] = []
    for name in names or [mechanism.name for mechanism in catalogue.mechanisms() if mechanism.has_c]:
        first, _, rest = name.partition("/")
        mechanism = catalogue.mechanism(first)
        if rest and rest not in mechanism.explorations:
            raise InputError(unknown("exploration", name, (p.name for p in mechanism.explorations.values())))
        plans += [mechanism.explorations[rest]] if rest else _plans_of(mechanism, changes)
    if not plans:
        raise InputError("there is nothing to explore: no mechanism has C")
    return [changes.applied_to(plan) for plan in {plan.name: plan for plan in plans}.values()]


def explorer_arguments(plan: ExplorationPlan) -> list[str]:
    how = ["--exhaustive"] if plan.exhaustive else ["--seed", str(plan.seed)]
    sizes = ["--rounds", str(plan.rounds), "--sample", str(plan.sample)]
    return [*how, *sizes, *c_arguments(plan.constants, plan.omit)]


def _uses_files(plan: ExplorationPlan) -> bool:
    sources = plan.mechanism.project.c_reference.glob(f"{plan.mechanism.name}/*.[ch]")
    opens = re.compile(r"\b(f?open|openat|creat|mkstemp|tmpfile|pipe)\(")
    return any(opens.search(read_text(path)) for path in sources if path.name != "bench.c")


def _judge(bench: Workbench, plan: ExplorationPlan, run: Exploration, file: Path) -> ExploreResult:
    result = ExploreResult(
        plan, plan.constants, "failed", run.rounds, run.weak_rounds, run.complete, run.damage
    )
    if run.recording is None:
        return result
    write_text(file, run.recording)
    if run.damage:
        # A race can come before any step, and a recording without one is not read.
        recording = read_recording(file) if '"step":' in run.recording else None
        if not recording:
            return result
        return replace(
            result, constants=recording.constants, failure=recording.distinct[-1].explored, file=file
        )

    validation = validate_file(bench, file, witnesses=())
    constants = {name: validation.constants[name] for name in plan.mechanism.c_constants}
    result = replace(result, constants=constants, validation=validation, file=file)
    if validation.rejection:
        return replace(result, failure=validation.rejection.explored)
    undecided = validation.undecided
    if plan.exhaustive and not run.complete:
        undecided = f"{plan.rounds:,} tries did not reach every execution: give more --rounds, or less work"
    elif plan.exhaustive and _uses_files(plan):
        undecided = "the C uses files, whose order an exhaustive run does not tell apart: use seeded rounds"
        result = replace(result, complete=False)
    return replace(result, verdict="undecided" if undecided else "passed", undecided=undecided)


def explore_plan(bench: Workbench, plan: ExplorationPlan) -> ExploreResult:
    began, file = time.monotonic(), bench.out / "explorations" / f"{plan.name}.ndjson"
    file.unlink(missing_ok=True)  # An earlier run's would mislead.
    try:
        program = build(bench, plan.mechanism, "explore")
        with bench.progress.task(f"explore {plan.name}"):
            run = run_explorer(bench, plan.mechanism, program, explorer_arguments(plan))
        result = _judge(bench, plan, run, file)
    except ToolError as error:
        result = ExploreResult(plan, plan.constants, undecided=str(error))
    return replace(result, seconds=time.monotonic() - began)


def explore_named(bench: Workbench, names: Sequence[str], changes: Changes) -> list[ExploreResult]:
    plans = find_plans(bench.catalogue, names, changes)
    with sharing_jvms(bench, worthwhile=len(plans) > 1):
        return bench.side_by_side(lambda plan: explore_plan(bench, plan), plans)
