"""Model checking: does a model, or a user's own spec, hold?"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pgspec.base.errors import InputError
from pgspec.base.files import shown, write_text
from pgspec.engines.tlc.output import TlcOutput, Violation
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.engines.tlc.running import run_tlc
from pgspec.jobs.check.command import output_path, tlc_job, with_any_values
from pgspec.jobs.check.counterexample import counterexample, suspects
from pgspec.jobs.check.distributed import Server, serve
from pgspec.jobs.check.doubts import find_doubts, find_limits
from pgspec.jobs.check.look_out import vacuity, with_look_out
from pgspec.jobs.check.omissions import idle_omission
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.check.second_runs import around_faults, with_one_property, with_true_depth
from pgspec.jobs.check.targets import Target
from pgspec.jobs.check.weak_variables import weak_variables
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Model
from pgspec.tla.itf import to_itf
from pgspec.tla.trace import CUT_SHORT


def check_target(bench: Workbench, target: Target, server: Server | None = None) -> CheckResult:
    job, model = tlc_job(bench, target), target.model
    # The look-out keeps its notes in TLC's registers, which neither a checkpoint nor a worker has.
    watched = (
        model if target.watched and target.expected == "holds" and not target.deep and not server else None
    )
    if watched:
        job = with_look_out(job, watched, target.config)
    if server:
        run = serve(bench, job, target.config, server)
    else:
        run = run_tlc(bench, job := with_any_values(job, target))
    doubts: list[str] = []
    if not run.undecided:
        run, doubts = around_faults(bench, target, job, with_true_depth(bench, job, run))
        run = with_one_property(bench, target, job, run)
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
        generated_states=output.generated_states,
        resumed_from=output.resumed_from,
        simulation=target.simulation,
        limits=tuple(find_limits(target.config)),
        weak_variables=weak_variables(target),
        printed=tuple(output.printed),
        project=target.project(),
    )
    trace_path = output_path(bench, target, "traces", ".itf.json")
    doubts, remarks = [*doubts, *find_doubts(target, output)], []

    undecided = run.undecided or _why_empty(bench, target, output, watched)
    if undecided or not output.violation:
        trace_path.unlink(missing_ok=True)
    if undecided:
        return replace(result, problems=(undecided,))
    if output.violation:
        result = _violated(bench, target, result, output, output.violation, trace_path)
        remarks += [CUT_SHORT] if result.trace and result.trace.is_cut else []
    else:
        reached = sorted({str(note[0]) for note in output.noted("witness")})
        result = replace(result, witnesses=tuple(reached))
        if watched:
            doubts += vacuity(watched, output, reached)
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


def _why_empty(bench: Workbench, target: Target, output: TlcOutput, watched: Model | None) -> str | None:
    """Why the run has shown nothing, whatever TLC made of it."""
    is_stuck = not output.violation or output.violation.kind in ("deadlock", "temporal")
    if watched and target.changed and is_stuck and output.distinct_states == 1:
        return "with these constants no process takes a step, so nothing was checked"
    if output.violation or target.simulation:
        return None
    if not target.config.names("SPECIFICATION|INIT"):
        return "the config has no SPECIFICATION or INIT, so only the assumptions were checked"
    if not output.distinct_states:
        needed = " and ".join(["Init", *target.config.names("CONSTRAINTS?")])
        return f"no state satisfies {needed}, so nothing was checked"
    return idle_omission(bench, target, watched, output) if watched and target.changed else None


def _violated(
    bench: Workbench,
    target: Target,
    result: CheckResult,
    output: TlcOutput,
    violation: Violation,
    trace_path: Path,
) -> CheckResult:
    violated = " or ".join(suspects(target, violation))
    problems = []
    if violation.kind in ("assumption", "assertion"):
        module = target.sources.modules.get(violation.location[0]) if violation.location else None
        place = f"{shown(module.path)}:{violation.location[1]}: " if module and violation.location else ""
        problems.append(place + " ".join(violation.text.split()))
        if (
            violation.kind == "assumption"
            and target.model
            and target.changed
            and module
            and violation.location
        ):
            assumption = module.text.split("\n")[violation.location[1] - 1].strip()
            raise InputError(f"{place}the spec does not allow these constants:\n    {assumption}")
    if target.pinned and target.pinned.property not in (None, violated):
        problems.append(f"{violated} failed, not {target.pinned.property}")
    result = replace(result, verdict="violated", violated=violated, problems=tuple(problems))
    if not output.steps:
        return result
    trace = counterexample(bench, target, output, violated)
    write_text(trace_path, to_itf(trace))
    return replace(result, trace=trace, trace_path=trace_path)


def check_targets(bench: Workbench, targets: Sequence[Target]) -> list[CheckResult]:
    if any(
        tlc_job(bench, target).large and not target.simulation for target in targets
    ):  # Each of these takes the whole machine.
        return [check_target(bench, target) for target in targets]
    with sharing_jvms(bench, worthwhile=len(targets) > 3):
        return bench.side_by_side(lambda target: check_target(bench, target), targets)
