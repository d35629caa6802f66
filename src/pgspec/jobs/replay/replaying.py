"""Spec to C: drive the C along the spec's edges, or along a counterexample."""

import inspect
import shutil
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from pgspec.base.cache import cache_dir, caching, digest, is_cached
from pgspec.base.errors import InputError, Status, ToolError
from pgspec.base.files import read_text
from pgspec.engines.c.building import build
from pgspec.engines.c.running import c_arguments, run_plan
from pgspec.engines.tlc.graph import Graph
from pgspec.engines.tlc.pluscal import require_fresh_translations
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.engines.tlc.running import input_key
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.targets import Target
from pgspec.jobs.replay.cover import along_trace, cover
from pgspec.jobs.replay.export import export_graph, graph_job
from pgspec.jobs.replay.plan import plan_lines
from pgspec.jobs.replay.result import Finding, ReplayResult
from pgspec.jobs.workbench import Workbench
from pgspec.project.hooks import find_hooks
from pgspec.project.mechanism import Model
from pgspec.tla.config import Settings
from pgspec.tla.itf import load_trace
from pgspec.tla.trace import Trace

ONLY_TRACES = "on weak memory only a counterexample is replayed, and `pgspec explore` tries the rest"


def _on_weak_memory(model: Model) -> bool:
    return "Memory" in model.mechanism.fixed and model.config.constants.get("Memory") in ("tso", "weak")


def why_not_replayable(model: Model, trace: Trace | None = None) -> str | None:
    if not model.mechanism.has_c:
        return f"{model.mechanism.name} has no C"
    fixed = dict(model.mechanism.fixed)
    if _on_weak_memory(model) and model.mechanism.has_explorer:
        if not trace and model.expected == "holds":
            return ONLY_TRACES
        del fixed["Memory"]
    for name, value in fixed.items():
        if model.config.constants.get(name) != value:
            return f"the C can follow the spec only where {name} is {value}"
    return None


def replay_arguments(model: Model) -> list[str]:
    constants = {
        name: value for name, value in model.config.constants.items() if name not in model.mechanism.fixed
    }
    omit = constants.pop("Omit", frozenset())
    return c_arguments(constants, map(str, omit) if isinstance(omit, frozenset) else ())


def _run_plan(
    bench: Workbench, model: Model, plan: Iterable[str], folder: Path
) -> list[dict[str, int | str]]:
    way, how = ("explore", ["--follow"]) if _on_weak_memory(model) else ("replay", [])
    command = [str(build(bench, model.mechanism, way)), *how, *replay_arguments(model)]
    with bench.progress.task(f"replay {model.name}"), tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{line}\n" for line in plan)
        file.flush()
        return run_plan(bench, model, command, Path(file.name), folder)


def _follow(bench: Workbench, model: Model, graph: Graph, trace: Trace | None, folder: Path) -> ReplayResult:
    paths = [along_trace(graph)] if trace else list(cover(graph))
    harmful = bool(trace and trace.violated)
    *findings, totals = _run_plan(bench, model, plan_lines(graph, paths, finish_rounds=harmful), folder)

    result = ReplayResult(
        model=model.name,
        counterexample=harmful,
        edges=len(paths[0]) if trace else len(graph.edges),
        edges_replayed=int(totals["edges_replayed"]),
        mismatches=sum("mismatch" in finding or not harmful for finding in findings),
    )
    if not findings:
        return result
    first = min(findings, key=lambda finding: finding["step"])
    path, length = paths[int(first["path"])], int(first["step"])
    edges = [graph.edges[number] for number in path[:length]]
    hook = find_hooks(model.mechanism).get(edges[-1].label) if 0 < length <= len(path) else None
    finding = Finding(
        is_damage="damage" in first,
        message=str(first.get("damage") or first.get("mismatch")),
        steps=tuple(f"{edge.process}:{edge.label}" for edge in edges),
        place=f"{hook.file}:{hook.line}" if hook else "",
    )
    return replace(result, finding=finding)


def _replay_counterexample(bench: Workbench, model: Model, trace: Trace, folder: Path) -> ReplayResult:
    result = _follow(bench, model, export_graph(bench, model, trace), trace, folder)
    if not any(folder.iterdir()):
        return result
    shutil.rmtree(kept := bench.out / "replay" / model.name, ignore_errors=True)
    return replace(result, files=shutil.copytree(folder, kept, dirs_exist_ok=True))


@cache
def _own_code() -> list[bytes]:
    return [
        path.read_bytes()
        for path in (Path(inspect.getfile(Graph)), *sorted(Path(__file__).parent.glob("*.py")))
    ]


def _replay_graph(bench: Workbench, model: Model, folder: Path) -> ReplayResult:
    """The scheduler is deterministic, so a clean replay stands until its inputs or this code change."""
    if _on_weak_memory(model):
        raise InputError(f"cannot replay {model.name}: {ONLY_TRACES}")
    job, program = graph_job(model), build(bench, model.mechanism, "replay")
    require_fresh_translations(bench, job.sources)
    key = digest(input_key(job), program.parent.name, replay_arguments(model), _own_code())
    if bench.use_cache and is_cached(entry := cache_dir() / "replays" / key):
        edges = int(read_text(entry))
        return ReplayResult(model.name, counterexample=False, edges=edges, edges_replayed=edges, cached=True)
    graph = export_graph(bench, model)
    result = _follow(bench, model, graph, None, folder)
    if result.status is Status.OK and graph.self_contained:
        with caching(cache_dir() / "replays" / key) as draft:
            draft.write_text(str(result.edges))
    return result


def replay_model(bench: Workbench, model: Model, trace: Trace | None = None) -> ReplayResult:
    """Every edge of the model's graph; or, given a counterexample or another behaviour, just that."""
    if reason := why_not_replayable(model, trace):
        raise InputError(f"cannot replay {model.name}: {reason}")
    began = time.monotonic()
    try:
        with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
            if trace:
                result = _replay_counterexample(bench, model, trace, Path(scratch))
            else:
                result = _replay_graph(bench, model, Path(scratch))
    except ToolError as error:
        return ReplayResult(model.name, bool(trace), undecided=str(error))
    return replace(result, seconds=time.monotonic() - began)


def replayed_by_default(model: Model, trace: Trace | None) -> bool:
    """A graph is replayed on request. A counterexample is, unless it needs an endless run."""
    if why_not_replayable(model):
        return False
    if model.expected == "holds":
        return bool(model.replay)
    return trace is not None and (trace.loop is None if model.replay is None else model.replay)


def _replay_changed(bench: Workbench, name: str, settings: Settings) -> ReplayResult:
    """Its counterexample if it has one, or else its graph."""
    model = bench.catalogue.model(name)
    target = Target.of_model(model).with_settings(settings)
    checked = check_target(bench, target)
    if checked.verdict == "undecided":
        return ReplayResult(model.name, counterexample=False, undecided="; ".join(checked.problems))
    return replay_model(bench, replace(model, changes=target.config.constants), checked.trace)


def _replay_stored(bench: Workbench, file: Path) -> ReplayResult:
    trace = load_trace(file)
    if trace.model not in (model.name for model in bench.catalogue.models()):
        raise InputError("this trace is of no model of the project, so it has no C to follow it", file)
    model = bench.catalogue.model(trace.model)
    return replay_model(bench, replace(model, changes=trace.constants), trace)


def replay_asked(bench: Workbench, names: Sequence[str], settings: Settings) -> list[ReplayResult]:
    """Mechanisms, models and stored traces."""
    files = [name for name in names if name.endswith((".json", ".gz"))]
    others = [name for name in names if name not in files]
    if settings:
        if files or bench.catalogue.wholly_named(names):
            raise InputError("--set changes models, so name those, as in clog/subxids")
        return bench.side_by_side(lambda name: _replay_changed(bench, name, settings), names)
    named = replay_named(bench, others) if others or not files else []
    return [*named, *(_replay_stored(bench, Path(file)) for file in files)]


def replay_named(bench: Workbench, names: Sequence[str]) -> list[ReplayResult]:
    """The models named, and the default ones of the mechanisms named."""

    def replay(model: Model) -> ReplayResult | None:
        trace = None
        if model.expected == "violated" and not why_not_replayable(model):
            checked = check_target(bench, Target.of_model(model))
            if not (trace := checked.trace):
                reason = "; ".join(checked.problems) or "the model holds, so it has no counterexample"
                return ReplayResult(model.name, counterexample=True, undecided=reason)
        return (
            replay_model(bench, model, trace)
            if model.name in names or replayed_by_default(model, trace)
            else None
        )

    models = bench.catalogue.models(names)
    for mechanism in bench.catalogue.wholly_named(names):
        mechanism.require_planned_c()
    with sharing_jvms(bench, worthwhile=len(models) > 1 or any(m.expected == "holds" for m in models)):
        if results := [result for result in bench.side_by_side(replay, models) if result]:
            return results
    raise InputError("there is nothing to replay: that takes C, and a counterexample or `replay = true`")
