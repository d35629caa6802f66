"""The recordings that a manifest plans, made on this hardware and validated."""

from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import Status, ToolError
from pgspec.jobs.record.free_run import record
from pgspec.jobs.validate.validating import ValidateResult, validate_file
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import RecordingPlan

RECORDING_ATTEMPTS = 3
# Without delays a race is rare, and a round cheap to run but not to validate.
UNDELAYED_RUN, UNDELAYED_VALIDATED = 1000, 5


@dataclass(frozen=True)
class RecordingResult:
    plan: RecordingPlan
    validation: ValidateResult | None
    undecided: str | None = None

    @property
    def expected(self) -> str:
        return "rejected" if self.plan.omit else "accepted"

    @property
    def status(self) -> Status:
        if self.undecided or not self.validation:
            return Status.UNDECIDED
        return Status.OK if self.validation.verdict == self.expected else Status.UNEXPECTED

    def to_json(self) -> dict[str, object]:
        validated = (
            self.validation.to_json()
            if self.validation
            else {"evidence": "validated", "verdict": "undecided"}
        )
        about = {"recording": self.plan.name, "expected": self.expected, "undecided": self.undecided}
        return validated | about | {"delays": self.plan.delays, "as_expected": self.status is Status.OK}


def _too_thin(plan: RecordingPlan, validation: ValidateResult) -> str | None:
    """What a free-running recording reaches is up to the scheduler, so a miss is no verdict."""
    if validation.verdict != "accepted":
        return None
    if plan.omit:
        return f"no round of {validation.rounds} showed the lack of {', '.join(plan.omit)}"
    if validation.actions_missed:
        return f"no round of {validation.rounds} took {', '.join(validation.actions_missed)}"
    return None


def _without_delays(bench: Workbench, plan: RecordingPlan, file: Path) -> RecordingResult:
    """Delays hide races that need two threads at full speed. The long run is kept if it shows damage."""
    try:
        for rounds in (UNDELAYED_RUN, UNDELAYED_VALIDATED):
            if record(bench, plan.mechanism, file, rounds, constants=plan.constants, delays=False):
                break
    except ToolError as error:
        return RecordingResult(plan, None, str(error))
    validation = validate_file(bench, file, witnesses=())
    return RecordingResult(plan, validation, validation.undecided)


def record_and_validate(bench: Workbench, plan: RecordingPlan) -> RecordingResult:
    file = bench.out / "recordings" / f"{plan.name}.ndjson"
    if not plan.delays:
        return _without_delays(bench, plan, file)
    for attempt in range(RECORDING_ATTEMPTS):
        try:
            record(
                bench, plan.mechanism, file, plan.rounds * 3**attempt, attempt + 1, plan.constants, plan.omit
            )
        except ToolError as error:
            return RecordingResult(plan, None, str(error))
        validation = validate_file(bench, file, plan.witnesses)
        if not _too_thin(plan, validation):
            break
    return RecordingResult(plan, validation, validation.undecided or _too_thin(plan, validation))
