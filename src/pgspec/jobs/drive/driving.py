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
from pgspec.jobs.drive.result import DriveResult
from pgspec.jobs.drive.script import require_script_place, write_script
from pgspec.jobs.drive.stage import Stage, set_stage
from pgspec.jobs.drive.stops import filled
from pgspec.jobs.drive.tours import Tours, sampled
from pgspec.jobs.drive.walking import Mismatch, Walker
from pgspec.jobs.replay.export import export_graph
from pgspec.jobs.replay.result import Finding
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Model
from pgspec.project.server_binding import Damage, ServerBinding, binding_for, fits
from pgspec.project.source_map import load_source_map
from pgspec.tla.config import Settings
from pgspec.tla.trace import Trace


def _function(model: Model, label: str) -> str:
    mapped = load_source_map(model.mechanism)
    return " or ".join(each.name for each in mapped.functions if label in each.labels) if mapped else ""


def _waits(walker: Walker, graph: Graph) -> list[tuple[int, int]]:
    return [(state, process) for state in range(len(graph.states)) for process in walker.waiting(state)]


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
    stage.moves.append(
        Move("judge", (expected, filled(damage.says, {"found": "$found", "expected": expected})))
    )
    return None if found == expected else filled(damage.says, {"found": found, "expected": expected})


def _drive(
    bench: Workbench,
    model: Model,
    binding: ServerBinding,
    installation: Installation,
    trace: Trace | None,
    script: Path | None,
    sample: int | None,
) -> DriveResult:
    graph, constants = export_graph(bench, model, trace), model.config.constants
    fit, source = binding.models.get(model.name), extension_source(binding.extension, constants)
    deadline = bench.timeout and time.monotonic() + bench.timeout
    message, is_damage = None, False
    with (
        bench.progress.task(f"drive {model.name}") as tell,
        set_stage(bench, installation, binding, source, len(graph.states[0].done)) as stage,
    ):

        def on_path() -> None:
            tell(f"{len(walker.taken):,} of {len(graph.edges):,} edges")
            if deadline and time.monotonic() > deadline:
                raise ToolError(f"the time ran out after {len(walker.taken):,} of {len(graph.edges):,} edges")

        walker = Walker(stage, binding, graph, constants)
        try:
            if not trace:
                _walk_graph(walker, graph, sample, on_path)
            else:
                forward = {
                    edge.source: n for n, edge in enumerate(graph.edges) if edge.target == edge.source + 1
                }
                walker.walk([forward[state] for state in range(len(graph.states) - 1)], try_waits=False)
                if not (fit and fit.damage):
                    raise ToolError(
                        f"the server follows every step, but {binding.path.name} has no damage to ask it for"
                    )
                message, is_damage = _damage(stage, fit.damage, trace), True
        except Mismatch as mismatch:
            message = str(mismatch)
    differs = bool(message) and not is_damage
    if script and not differs:
        write_script(script, model, binding, installation, source, stage)
    place = _function(model, walker.steps[-1].label) if differs and walker.steps else ""
    steps = tuple(f"{edge.process}:{edge.label}" for edge in walker.steps)
    return DriveResult(
        model=model.name,
        counterexample=bool(trace),
        edges=len(graph.states) - 1 if trace else len(graph.edges),
        edges_replayed=len(walker.taken),
        mismatches=int(differs),
        finding=Finding(is_damage, message, steps, place) if message else None,
        unmoved=Counter(graph.edges[number].label for number in sorted(walker.unmoved)),
        played=Counter(graph.edges[number].label for number in sorted(walker.played)),
        waits=0 if trace else len(_waits(walker, graph)),
        waits_tried=len(walker.tried),
        compared=tuple(walker.compared),
        not_compared=tuple(field for field in graph.states[0].shared if field not in walker.compared),
        hint=fit.hint if fit and differs else "",
        script=None if differs else script,
    )


def drive_model(
    bench: Workbench,
    model: Model,
    installation: Installation,
    script: Path | None = None,
    sample: int | None = None,
) -> DriveResult:
    """Its counterexample if it has one, or else its graph. A `sample` of the paths is never a pass."""
    binding, began, trace = binding_for(model), time.monotonic(), None
    try:
        if model.expected == "violated" or model.changes:
            checked = check_target(bench, Target.of_model(model))
            if checked.verdict == "undecided" or not (checked.trace or model.changes):
                raise ToolError("; ".join(checked.problems) or "the model holds, so it has no counterexample")
            trace = checked.trace
        if script and not trace:
            raise InputError(f"-o writes a counterexample's script, and {model.name} has none")
        result = _drive(bench, model, binding, installation, trace, script, sample)
    except ToolError as error:
        result = DriveResult(model.name, model.expected == "violated", undecided=str(error))
    return replace(result, server=installation.version, seconds=time.monotonic() - began)


def fitting_models(bench: Workbench, names: Sequence[str], installation: Installation) -> list[Model]:
    """The models named, and of each mechanism named those that are meant for this version."""
    fitting = {
        name
        for mechanism in bench.catalogue.wholly_named(names)
        for name, fit in fits(mechanism).items()
        if fit.first <= installation.major <= fit.last and not fit.slow
    }
    if models := [model for model in bench.catalogue.models(names) if model.name in {*names, *fitting}]:
        return models
    raise InputError(
        f"no model of {' or '.join(names) or 'this project'} is bound to PostgreSQL {installation.major}"
    )


def drive_named(
    bench: Workbench, names: Sequence[str], settings: Settings, bindir: Path | None, script: Path | None
) -> list[DriveResult]:
    if settings and bench.catalogue.wholly_named(names):
        raise InputError("--set changes models, so name those, as in clog/subxids")
    installation = find_installation("initdb", bindir)
    models = fitting_models(bench, names, installation)
    if settings:
        models = [
            replace(m, changes=Target.of_model(m).with_settings(settings).config.constants) for m in models
        ]
    if script:
        if len(models) > 1:
            raise InputError("-o writes one counterexample's script, so name one model")
        require_script_place(script)
    return bench.side_by_side(lambda model: drive_model(bench, model, installation, script), models)
