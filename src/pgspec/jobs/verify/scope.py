"""What a run of `verify` takes on: everything, or the little that `--quick` does."""

from collections.abc import Sequence
from dataclasses import dataclass

from pgspec.jobs.replay.replaying import why_not_replayable
from pgspec.project.mechanism import ExplorationPlan, Mechanism, Model, RecordingPlan


@dataclass(frozen=True)
class Scope:
    checked: list[Model]
    replayed: list[Model]  # A counterexample among them is replayed only if it has no loop, or is asked for.
    recorded: list[RecordingPlan]
    explored: list[ExplorationPlan]

    @staticmethod
    def whole(mechanism: Mechanism) -> "Scope":
        models = list(mechanism.models.values())
        wanted = (m for m in models if (m.expected == "violated" if m.replay is None else m.replay))
        replayed = [model for model in wanted if not why_not_replayable(model)]
        explored = [*mechanism.explorations.values()] if mechanism.has_explorer else []
        plans = mechanism.recordings.values()
        undelayed = [plan.undelayed() for plan in plans if not plan.omit][:1]
        return Scope(models, replayed, [*plans, *undelayed], explored)

    @staticmethod
    def quick(mechanism: Mechanism) -> "Scope":
        """The models behind its findings, or else its first; one replay; and one recording."""
        whole = Scope.whole(mechanism)
        checked = [model for model in whole.checked if model.finding()] or whole.checked[:1]
        graphs = sorted((m for m in whole.replayed if m.expected == "holds"), key=lambda m: m.states or 0)
        damaging = (
            m for m in whole.replayed if m.expected == "violated" and m.property in m.config.invariants
        )
        replayed = [*(model for model in damaging if model in checked), *graphs][:1]
        return Scope(
            [m for m in whole.checked if m in checked or m in replayed], replayed, whole.recorded[:1], []
        )


def left_out(mechanisms: Sequence[Mechanism]) -> dict[str, int]:
    """By `--quick`."""
    pairs = [(Scope.whole(mechanism), Scope.quick(mechanism)) for mechanism in mechanisms]
    return {
        "models": sum(len(whole.checked) - len(quick.checked) for whole, quick in pairs),
        "replays": sum(len(whole.replayed) - len(quick.replayed) for whole, quick in pairs),
        "recordings": sum(len(whole.recorded) - len(quick.recorded) for whole, quick in pairs),
        "explorations": sum(len(whole.explored) for whole, _ in pairs),
    }
