"""Model checking: does a model, or a user's own spec, hold?"""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pgspec.cache import digest
from pgspec.catalogue import Model
from pgspec.engines.tlc import Simulation, TlcJob, java_arguments, run_tlc, tlc_arguments
from pgspec.engines.tlc_output import TlcOutput, Violation
from pgspec.engines.toolchain import find_jar
from pgspec.errors import Status
from pgspec.files import shown, write_text
from pgspec.generate import render
from pgspec.itf import to_itf
from pgspec.serving import Server, serve
from pgspec.targets import Target
from pgspec.tla import lint
from pgspec.tla.config import Config
from pgspec.tla.values import Value, to_json
from pgspec.trace import Trace, annotate
from pgspec.workbench import Workbench

DEEP_HEAP = "2g"  # Enough for the models in the catalogue, since TLC keeps its queue on disk


@dataclass(frozen=True)
class CheckResult:
    model: str
    verdict: str  # "holds", "violated" or "undecided"
    expected: str
    constants: dict[str, Value]
    checked: tuple[str, ...]
    seconds: float
    cached: bool
    distinct_states: int | None
    violated: str | None = None  # The property
    trace: Trace | None = None
    trace_path: Path | None = None
    witnesses: tuple[str, ...] = ()  # Those reached
    problems: tuple[str, ...] = ()  # Why the run is not as expected, or is undecided
    warnings: tuple[str, ...] = ()
    vacuity_skipped: bool = False  # It holds, but its actions and witnesses were not looked for
    resumed_from: int | None = None  # The distinct states of a checkpoint
    simulation: Simulation | None = None

    @property
    def evidence(self) -> str:
        return "simulated" if self.simulation else "checked"

    @property
    def status(self) -> Status:
        if self.verdict == "undecided":
            return Status.UNDECIDED
        return Status.OK if self.verdict == self.expected and not self.problems else Status.UNEXPECTED

    def to_json(self) -> dict[str, object]:
        return {
            "evidence": self.evidence,
            "model": self.model,
            "verdict": self.verdict,
            "expected": self.expected,
            "as_expected": self.status is Status.OK,
            "property": self.violated,
            "checked": self.checked,
            "constants": {name: to_json(value) for name, value in self.constants.items()},
            "distinct_states": self.distinct_states,
            "witnesses": self.witnesses,
            "trace": self.trace_path and str(self.trace_path),
            "problems": self.problems,
            "warnings": self.warnings,
            "seconds": round(self.seconds, 2),
            "cached": self.cached,
            "vacuity_skipped": self.vacuity_skipped,
            "resumed_from": self.resumed_from,
            "simulation": self.simulation
            and {key: getattr(self.simulation, key) for key in ("seed", "behaviours", "depth")},
        }


def _job(bench: Workbench, target: Target) -> TlcJob:
    return TlcJob(
        name=f"{'simulate' if target.simulation else 'check'} {target.name}",
        sources=target.sources,
        root=target.module.stem,
        config=target.config.text,
        config_path=target.config.path,
        # A seed gives the same behaviours only to one worker.
        workers=1 if target.is_quick or target.simulation else bench.threads,
        large=not target.is_quick,
        heap=DEEP_HEAP if target.pinned else None,
        cacheable=not target.simulation,
        resumable=target.deep,
        simulation=target.simulation,
    )


def _with_look_out(job: TlcJob, model: Model, config: Config) -> TlcJob:
    """Notes each action and each witness when it is first reached."""
    additions = ["PROPERTY PgspecWatch"]
    if job.simulation:
        additions.append("CONSTRAINT PgspecRunning")
        if job.simulation.pace:
            config = config.without("SPECIFICATION|INIT|NEXT")
            additions.append("INIT Init NEXT PgspecNext")
    context = {"module": model.module.stem, "witnesses": model.witnesses, "simulation": job.simulation}
    return replace(
        job,
        root="PgspecCheck",
        config="\n".join([config.text, *additions, ""]),
        generated={"PgspecCheck": render("PgspecCheck", model.mechanism, **context)},
    )


def stock_command(bench: Workbench, target: Target) -> str:
    """The command that checks the same thing with TLC alone."""
    config = target.config.path
    if target.changed or (target.model and not target.is_quick):
        config = _output_path(bench, target, "configs", ".cfg")
        write_text(config, target.config.text)
    job, jar = _job(bench, target), find_jar()
    library = os.pathsep.join(
        dict.fromkeys(str(module.path.parent) for module in target.sources.modules.values())
    )
    # TLC 2.18 takes even an absolute path from the module's folder.
    from_module = os.path.relpath(config.resolve(), target.module.parent.resolve())
    tlc = ["tlc2.TLC", *tlc_arguments(job, jar), "-config", from_module, str(target.module)]
    return shlex.join([*java_arguments(job, jar), f"-DTLA-Library={library}", *tlc])


def _output_path(bench: Workbench, target: Target, folder: str, suffix: str) -> Path:
    name = target.name if target.model else target.module.stem
    inputs = (str(target.module), target.config.text, *([target.simulation] if target.simulation else []))
    variant = "" if target.is_quick else f"-{digest(*inputs)[:8]}"
    return bench.out / folder / f"{name}{variant}{suffix}"


def _property_name(target: Target, violation: Violation) -> str:
    """TLC 2.18 gives only the place of an action property, and nothing of a temporal one."""
    if violation.name:
        return violation.name
    if violation.kind not in ("property", "temporal"):
        return violation.kind.capitalize()
    candidates = target.config.properties
    if violation.location and (module := target.sources.modules.get(violation.location[0])):
        inner = module.definition_at(violation.location[1])
        users = [name for name in candidates if {inner, module.name} & target.sources.reachable_from([name])]
        candidates = [inner] if inner and inner in candidates else users or candidates
    return " or ".join(candidates)


def _counterexample(bench: Workbench, target: Target, output: TlcOutput, violated: str) -> Trace:
    model, algorithm = target.model, target.sources.algorithm
    involved = target.sources.reachable_from(violated.split(" or ")) if violated != "Deadlock" else {"pc"}
    # With `Label <- Action` in the config, TLC speaks of Action.
    labels = {new: old for old, new in target.config.overrides.items()}
    labels |= {f"PgspecPaced{label}": label for label in target.sources.labels}
    steps = [replace(step, action=labels.get(step.action or "", step.action)) for step in output.steps]
    return Trace(
        steps=annotate(steps, target.sources, bench.project.root if model else Path.cwd()),
        loop=output.loop,
        model=target.name,
        question=target.pinned.question if target.pinned else "",
        violated=violated,
        meaning=model.mechanism.properties.get(violated, "") if model else "",
        explanation=target.pinned.explanation if target.pinned and target.pinned.property == violated else "",
        constants=target.config.constants,
        involved=tuple(name for name in output.steps[0].state if name in involved),
        process_locals=tuple(algorithm.process_locals) if algorithm else (),
    )


def _doubts(target: Target, output: TlcOutput) -> Iterator[str]:
    """Reasons not to trust TLC's verdict. They fail our models, and are warnings for a user's."""
    yield from dict.fromkeys(output.warnings)
    yield from lint.traps(target.sources, before_1_8=not find_jar().is_current)
    if output.checks_liveness and target.config.names("SYMMETRY|(ACTION_)?CONSTRAINTS?"):
        yield "with symmetry or a constraint, TLC's check of a temporal property is unsound"
    if not target.config.invariants and not target.config.properties and not output.violation:
        checked = "only deadlock" if target.config.checked else "nothing"
        yield f"the config names no invariant or property, so {checked} was checked"


def _vacuity(model: Model, output: TlcOutput, reached: Sequence[str]) -> Iterator[str]:
    idle = output.idle_actions
    labels, taken = model.mechanism.sources.labels, {note[0] for note in output.noted("taken")}
    if never := [label for label in labels if label not in taken and label not in idle]:
        yield f"never taken: {', '.join(never)}"
    if surprising := [label for label in labels if label in taken and label in idle]:
        yield f"taken, though IdleActions rules it out: {', '.join(surprising)}"
    if missed := [witness for witness in model.witnesses if witness not in reached]:
        yield f"witness not reached: {', '.join(missed)}"


def check_target(bench: Workbench, target: Target, server: Server | None = None) -> CheckResult:
    job, model = _job(bench, target), target.model
    # The look-out keeps its notes in TLC's registers, which neither a checkpoint nor a worker has.
    if model and target.expected == "holds" and not target.deep and not server:
        job = _with_look_out(job, model, target.config)
    run = serve(bench, job, target.config, server) if server else run_tlc(bench, job)
    output = run.output
    result = CheckResult(
        model=target.name,
        verdict="undecided",
        expected=target.expected,
        constants=target.config.constants,
        checked=tuple(target.config.checked),
        seconds=run.seconds,
        cached=run.cached,
        distinct_states=output.distinct_states,
        resumed_from=output.resumed_from,
        simulation=target.simulation,
    )
    trace_path = _output_path(bench, target, "traces", ".itf.json")
    doubts, remarks = list(_doubts(target, output)), []

    if run.undecided or not (output.violation or output.distinct_states or target.simulation):
        trace_path.unlink(missing_ok=True)
        no_states = (
            "no state satisfies Init, so nothing was checked"
            if target.config.names("SPECIFICATION|INIT")
            else "the config has no SPECIFICATION or INIT, so only the assumptions were checked"
        )
        return replace(result, problems=(run.undecided or no_states,))
    if output.violation:
        result = _violated(bench, target, result, output, output.violation, trace_path)
    else:
        trace_path.unlink(missing_ok=True)
        reached = sorted({str(note[0]) for note in output.noted("witness")})
        result = replace(result, witnesses=tuple(reached))
        if model and job.generated:
            doubts += _vacuity(model, output, reached)
        if target.simulation:
            nothing = (
                f"no violation in {target.simulation.behaviours:,} random behaviours, which decides nothing"
            )
            return replace(result, problems=(nothing,), warnings=tuple(doubts))
        result = replace(result, verdict="holds", vacuity_skipped=bool(model and (target.deep or server)))
        pinned = target.pinned and (target.pinned.deep_states if target.deep else target.pinned.states)
        if pinned not in (None, output.distinct_states):
            remarks.append(f"{output.distinct_states} states, where models.toml says {pinned}")

    if target.pinned:
        return replace(result, problems=(*result.problems, *doubts), warnings=tuple(remarks))
    return replace(result, warnings=(*doubts, *remarks))


def _violated(
    bench: Workbench,
    target: Target,
    result: CheckResult,
    output: TlcOutput,
    violation: Violation,
    trace_path: Path,
) -> CheckResult:
    violated = _property_name(target, violation)
    problems = []
    if violation.kind in ("assumption", "assertion"):
        module = target.sources.modules.get(violation.location[0]) if violation.location else None
        place = f"{shown(module.path)}:{violation.location[1]}: " if module and violation.location else ""
        problems.append(place + " ".join(violation.text.split()))
    if target.pinned and target.pinned.property not in (None, violated):
        problems.append(f"{violated} failed, not {target.pinned.property}")
    result = replace(result, verdict="violated", violated=violated, problems=tuple(problems))
    if not output.steps:
        return result
    trace = _counterexample(bench, target, output, violated)
    write_text(trace_path, to_itf(trace))
    return replace(result, trace=trace, trace_path=trace_path)


def check_targets(bench: Workbench, targets: Sequence[Target]) -> list[CheckResult]:
    if any(
        _job(bench, target).large and not target.simulation for target in targets
    ):  # Each of these takes the whole machine.
        return [check_target(bench, target) for target in targets]
    return bench.side_by_side(lambda target: check_target(bench, target), targets)
