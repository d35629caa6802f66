"""What a model check found."""

from dataclasses import dataclass
from pathlib import Path

from pgspec.base.errors import Status
from pgspec.engines.tlc.job import Simulation
from pgspec.tla.trace import Trace
from pgspec.tla.values import Value, to_json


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
    generated_states: int | None = None
    violated: str | None = None  # The property
    trace: Trace | None = None
    trace_path: Path | None = None
    witnesses: tuple[str, ...] = ()  # Those reached
    problems: tuple[str, ...] = ()  # Why the run is not as expected, or is undecided
    warnings: tuple[str, ...] = ()
    vacuity_skipped: bool = False  # It holds, but its actions and witnesses were not looked for
    resumed_from: int | None = None  # The distinct states of a checkpoint
    simulation: Simulation | None = None
    limits: tuple[str, ...] = ()  # What the config takes out of the check
    weak_variables: tuple[str, ...] | None = None  # None if nothing is reordered; empty if they have no names
    printed: tuple[str, ...] = ()  # The last lines that the spec printed
    project: Path | None = None  # The one whose specs were read, if any were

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
            "limits": self.limits,
            "weak_variables": self.weak_variables,
            "printed": self.printed,
            "project": self.project and str(self.project),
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
