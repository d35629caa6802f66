"""Spec to PostgreSQL: drive a scratch server along a model's edges, or along its counterexample."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from pgspec.base.errors import InputError, ToolError
from pgspec.engines.postgres.extension import as_query, extension_source
from pgspec.engines.postgres.installation import Installation, find_installation
from pgspec.engines.tlc.graph import Graph
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.targets import Target
from pgspec.jobs.drive.backend import Move
from pgspec.jobs.drive.comparing import Mismatch
from pgspec.jobs.drive.result import DriveResult
from pgspec.jobs.drive.script import require_script_place, write_script
from pgspec.jobs.drive.stage import Stage, prepare_extension, set_stage
from pgspec.jobs.drive.stops import filled
from pgspec.jobs.drive.tours import Tours, sampled
from pgspec.jobs.drive.walking import Walker
from pgspec.jobs.replay.cover import along_trace
from pgspec.jobs.replay.export import export_graph
from pgspec.jobs.replay.result import Finding
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Model
from pgspec.project.server_binding import Damage, binding_for, fits
from pgspec.project.source_map import load_source_map
from pgspec.tla.config import Settings
from pgspec.tla.itf import load_trace
from pgspec.tla.trace import Trace


def _function(model: Model, label: str) -> str:
    mapped = load_source_map(model.mechanism)
    return " or ".join(each.name for each in mapped.functions if label in each.labels) if mapped else ""


def _walk_graph(walker: Walker, graph: Graph, sample: int | None, on_path: Callable[[], None]) -> None:
    tours = Tours(graph)
    paths = list(tours)
    for path in sampled(graph, paths, sample) if sample else paths:
        walker.walk(path)
        on_path()
    for state, process in () if sample else sorted(walker.put_off):
        if (state, process) not in walker.tried:
            walker.try_waits_after(tours.to(state), tours.onward(state))
            on_path()


def _damage(stage: Stage, damage: Damage, trace: Trace) -> str | None:
    """In words, unless the server gives the right answer."""
    context = trace.constants | trace.steps[-1].state
    query = as_query(filled(damage.call, context)) if damage.call else filled(damage.sql, context)
    expected = filled(damage.expected, context)
    if damage.process:
        stage.drain()
        stage.begin(damage.process, query)
        (backend := stage.backends[damage.process]).finish()
        found = backend.answer
    else:
        found = stage.observer.ask(query)
        stage.moves.append(Move("observe", (query,)))
    says = filled(damage.says, {"found": "$found", "expected": expected})
    stage.moves.append(Move("judge", (expected, found, says)))
    return None if found == expected else says.replace("$found", found)


def _tally(model: Model, graph: Graph, walker: Walker, trace: Trace | None) -> DriveResult:
    return DriveResult(
        model=model.name,
        counterexample=bool(trace and trace.violated),
        edges=len(graph.states) - 1 if trace else len(graph.edges),
        edges_replayed=len(walker.taken),
        unmoved=Counter(graph.edges[number].label for number in sorted(walker.unmoved)),
        played=Counter(graph.edges[number].label for number in sorted(walker.played)),
        waits=0 if trace else sum(len(walker.waiting(state)) for state in range(len(graph.states))),
        waits_tried=len(walker.tried),
        compared=tuple(walker.comparison.fields),
        not_compared=tuple(
            field for field in graph.states[0].shared if field not in walker.comparison.fields
        ),
    )


def _drive(
    bench: Workbench,
    model: Model,
    installation: Installation,
    trace: Trace | None,
    script: Path | None,
    sample: int | None,
) -> DriveResult:
    binding, constants = binding_for(model), model.config.constants
    fit, source = binding.models.get(model.name), extension_source(binding.extension, constants)
    library = prepare_extension(bench, installation, binding, source)  # A lack shows before TLC runs.
    graph = export_graph(bench, model, trace)
    deadline, damage = bench.timeout and time.monotonic() + bench.timeout, None
    with (
        bench.progress.task(f"drive {model.name}") as tell,
        set_stage(bench, installation, binding, library, len(graph.states[0].done)) as stage,
    ):

        def on_path() -> None:
            tell(so_far := f"{len(walker.taken):,} of {len(graph.edges):,} edges")
            if deadline and time.monotonic() > deadline:
                raise ToolError(f"the time ran out after {so_far}")

        walker = Walker(stage, binding, graph, constants)
        try:
            if trace:
                walker.walk(along_trace(graph), try_waits=False)
            else:
                _walk_graph(walker, graph, sample, on_path)
        except Mismatch as mismatch:
            place = _function(model, walker.steps[-1].label) if walker.steps else ""
            finding = Finding(False, str(mismatch), walker.way, place)
            return replace(
                _tally(model, graph, walker, trace),
                mismatches=1,
                finding=finding,
                hint=fit.hint if fit else "",
            )
        if trace and trace.violated:
            if not (fit and fit.damage):
                raise ToolError(
                    f"the server follows every step, but {binding.path.name} has no damage to ask for"
                )
            damage = _damage(stage, fit.damage, trace)
    if walker.taken <= walker.played | walker.unmoved:
        raise ToolError("the server itself took no step, since each is played or has no stop")
    if script:
        write_script(script, model, binding, installation, source, stage)
    harm = Finding(True, damage, walker.way, "") if damage else None
    return replace(_tally(model, graph, walker, trace), finding=harm, script=script)


def _counterexample(bench: Workbench, model: Model) -> Trace | None:
    if model.expected == "holds" and not model.changes:
        return None
    checked = check_target(bench, Target.of_model(model))
    if checked.verdict == "undecided" or not (checked.trace or model.changes):
        raise ToolError("; ".join(checked.problems) or "the model holds, so it has no counterexample")
    return checked.trace


def drive_model(
    bench: Workbench,
    model: Model,
    installation: Installation,
    script: Path | None = None,
    *,
    trace: Trace | None = None,
    sample: int | None = None,
) -> DriveResult:
    """That trace; or its counterexample if it has one; or its graph, of which a `sample` is never a pass."""
    began = time.monotonic()
    limits = binding_for(model).limits  # Refuses a model before TLC runs.
    try:
        trace = trace or _counterexample(bench, model)
        if script and not (trace and trace.violated):
            raise InputError(f"-o writes a counterexample's script, and {model.name} has none here")
        result = _drive(bench, model, installation, trace, script, sample)
    except ToolError as error:
        result = DriveResult(model.name, model.expected == "violated", undecided=str(error))
    return replace(result, server=installation.version, limits=limits, seconds=time.monotonic() - began)


def fitting_models(bench: Workbench, names: Sequence[str], installation: Installation) -> list[Model]:
    """The models named, and of each mechanism named those that are meant for this version."""
    fitting = {
        name
        for mechanism in bench.catalogue.wholly_named(names)
        for name, fit in fits(mechanism).items()
        if fit.first <= installation.major <= fit.last and not fit.by_name
    }
    if models := [model for model in bench.catalogue.models(names) if model.name in {*names, *fitting}]:
        return models
    raise InputError(
        f"no model of {' or '.join(names) or 'this project'} is bound to PostgreSQL {installation.major}"
    )


def _stored(bench: Workbench, file: Path) -> tuple[Model, Trace]:
    trace = load_trace(file)
    if trace.model not in (model.name for model in bench.catalogue.models()):
        raise InputError("this trace is of no model of the project, so no server can follow it", file)
    return replace(bench.catalogue.model(trace.model), changes=trace.constants), trace


def drive_asked(
    bench: Workbench, names: Sequence[str], settings: Settings, bindir: Path | None, script: Path | None
) -> list[DriveResult]:
    """Mechanisms, models and stored traces."""
    files = [name for name in names if name.endswith((".json", ".gz"))]
    others = [name for name in names if name not in files]
    if settings and (files or bench.catalogue.wholly_named(names)):
        raise InputError("--set changes models, so name those, as in clog/subxids")
    installation = find_installation("initdb", bindir)
    models = fitting_models(bench, others, installation) if others or not files else []
    if settings:
        models = [
            replace(m, changes=Target.of_model(m).with_settings(settings).config.constants) for m in models
        ]
    runs = [*((model, None) for model in models), *(_stored(bench, Path(file)) for file in files)]
    if script:
        if len(runs) > 1:
            raise InputError("-o writes one counterexample's script, so name one model")
        require_script_place(script)
    return bench.side_by_side(
        lambda run: drive_model(bench, run[0], installation, script, trace=run[1]), runs
    )
