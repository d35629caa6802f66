"""Prove, check, replay, record, validate and explore some mechanisms."""

from collections.abc import Callable, Sequence
from functools import partial

from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.check.targets import Target
from pgspec.jobs.explore.exploring import explore_plan
from pgspec.jobs.explore.result import ExploreResult
from pgspec.jobs.prove.obligations import ProveResult
from pgspec.jobs.prove.proving import prove_theorem
from pgspec.jobs.replay.replaying import replay_model, replayed_by_default
from pgspec.jobs.replay.result import ReplayResult
from pgspec.jobs.verify.recordings import RecordingResult, record_and_validate
from pgspec.jobs.verify.scope import Scope
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Mechanism, Model

Result = CheckResult | ProveResult | ReplayResult | RecordingResult | ExploreResult


def _check(bench: Workbench, model: Model, and_replay: bool) -> list[Result]:
    checked = check_target(bench, Target.of_model(model))
    if and_replay and model.expected == "violated" and replayed_by_default(model, checked.trace):
        return [checked, replay_model(bench, model, checked.trace)]
    return [checked]


def verify(bench: Workbench, mechanisms: Sequence[Mechanism], quick: bool = False) -> list[Result]:
    """In the order of the catalogue."""

    def alone(job: Callable[..., Result], *arguments: object) -> Callable[[], list[Result]]:
        return lambda: [job(bench, *arguments)]

    # Each job with a rough size in states, so that the large ones can start first.
    jobs: list[tuple[int, Callable[[], Sequence[Result]]]] = []
    for mechanism in mechanisms:
        mechanism.require_listed_configs()
        mechanism.require_planned_c()
        scope = Scope.quick(mechanism) if quick else Scope.whole(mechanism)
        for model in scope.checked:
            jobs.append((model.states or 30_000, partial(_check, bench, model, model in scope.replayed)))
            if model.expected == "holds" and model in scope.replayed:
                jobs.append((4 * (model.states or 0), alone(replay_model, model)))
        jobs += [(100_000, alone(record_and_validate, plan)) for plan in scope.recorded]
        jobs += [(60_000, alone(explore_plan, plan)) for plan in scope.explored]
        jobs += [(50_000, partial(prove_theorem, bench, mechanism, core)) for core in mechanism.cores]

    order = sorted(range(len(jobs)), key=lambda index: -jobs[index][0])
    with sharing_jvms(bench):
        results = dict(zip(order, bench.side_by_side(lambda index: jobs[index][1](), order), strict=True))
    return [result for index in sorted(results) for result in results[index]]
