"""What an exploration found."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from pgspec.base.errors import Status
from pgspec.jobs.validate.explored import Explored
from pgspec.jobs.validate.validating import ValidateResult
from pgspec.project.mechanism import ExplorationPlan
from pgspec.tla.values import Value, to_json

NOT_PRODUCED = (
    "load buffering, in which a load reads a store that has yet to run, "
    "or a second spurious failure of a process's compare-and-swap"
)


@dataclass(frozen=True)
class ExploreResult:
    plan: ExplorationPlan
    constants: dict[str, Value]
    verdict: str = "undecided"  # Or "passed" or "failed"
    rounds: int = 0
    weak_rounds: int = 0  # Those that were not sequentially consistent
    complete: bool = False  # Every execution has been run.
    damage: str | None = None  # What the C's own checks said, or a race
    failure: Explored | None = None  # The round that was damaged or rejected
    validation: ValidateResult | None = None  # Of the rounds that were recorded, unless one is damaged
    file: Path | None = None
    undecided: str | None = None
    seconds: float = 0

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def seed(self) -> int | None:
        return None if self.plan.exhaustive else self.plan.seed

    @property
    def status(self) -> Status:
        if self.verdict == "undecided":
            return Status.UNDECIDED
        return Status.OK if self.verdict == self.plan.expected else Status.UNEXPECTED

    def to_json(self) -> dict[str, object]:
        return {
            "evidence": "explored",
            "exploration": self.name,
            "verdict": self.verdict,
            "expected": self.plan.expected,
            "as_expected": self.status is Status.OK,
            "constants": {name: to_json(value) for name, value in self.constants.items()},
            "omitted": self.plan.omit,
            "complete": self.complete,
            "seed": self.seed,
            "rounds": self.rounds,
            "weak_rounds": self.weak_rounds,
            "not_produced": NOT_PRODUCED,
            "damage": self.damage,
            "failure": msgspec.to_builtins(self.failure),
            "validation": self.validation and self.validation.to_json(),
            "file": self.file and str(self.file),
            "undecided": self.undecided,
            "seconds": round(self.seconds, 2),
        }
