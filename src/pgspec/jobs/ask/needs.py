"""Which safeguards does a model need, on which memory?"""

from dataclasses import dataclass, replace

from pgspec.base.errors import InputError, Status
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.check.targets import Target
from pgspec.jobs.workbench import Workbench
from pgspec.project.mechanism import Model
from pgspec.tla.config import Settings
from pgspec.tla.values import format_value

LOADS_IN_ORDER = "LoadsInOrder"  # Of WeakMemory. Its failure is a doubt, and shows no need.


@dataclass(frozen=True)
class Need:
    safeguard: str
    memory: str
    verdict: str  # "needed", "not needed", "not reached" or "undecided"
    check: CheckResult  # Without the safeguard; or with it, if the model is undecided or violated even so
    problem: str | None = None
    needed_in: str | None = None  # If it is not needed here, a model that does fail without it on this memory

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.verdict == "undecided" else Status.OK

    def to_json(self) -> dict[str, object]:
        checked = self.check.to_json()
        return {
            key: checked[key]
            for key in ("model", "constants", "checked", "distinct_states", "weak_variables", "warnings")
        } | {
            "safeguard": self.safeguard,
            "memory": self.memory,
            "verdict": self.verdict,
            "property": self.check.violated if self.verdict == "needed" else None,
            "trace": checked["trace"] if self.verdict == "needed" else None,
            "problem": self.problem,
            "needed_in": self.needed_in,
        }


def _memory(model: Model) -> str:
    return str(model.config.constants.get("Memory", "sc"))


def _size(result: CheckResult) -> tuple[int | None, int | None]:
    return result.distinct_states, result.generated_states


def _judged(bench: Workbench, target: Target) -> CheckResult:
    """Any doubt of a "holds" is among its problems."""
    result, doubts = check_target(bench, target), []
    if result.violated == LOADS_IN_ORDER:
        result = check_target(bench, replace(target, config=target.config.without_invariant(LOADS_IN_ORDER)))
        doubts = [f"a store could pass a load, which the memory model leaves out ({LOADS_IN_ORDER})"]
    return replace(result, problems=(*doubts, *result.warnings)) if result.verdict == "holds" else result


class _Inquiry:
    def __init__(self, bench: Workbench, model: Model, settings: Settings) -> None:
        self.bench, self.model, self.settings = bench, model, settings
        asked = Target.of_model(model).with_settings(settings)
        self.omitted, self.known_memories = asked.config.omitted, asked.usage.choices("Memory")
        self.memories = self.known_memories or ["sc"]
        if "Memory" in settings:
            self.memories = [str(asked.config.constants["Memory"])]
        self.safeguards = [name for name in model.mechanism.safeguards if name not in self.omitted]
        self.whole: dict[str, CheckResult] = {}
        self.without: dict[tuple[str, str], CheckResult] = {}

    def _check(self, memory: str, *safeguards: str) -> CheckResult:
        changes = {"Omit": format_value(self.omitted | {*safeguards})}
        changes |= {"Memory": memory} if self.known_memories else {}
        target = Target.of_model(self.model).with_settings({**self.settings, **changes})
        try:
            return _judged(self.bench, replace(target, modest=True, watched=False))
        except InputError as error:  # Without a safeguard, a step may index outside an array.
            if not safeguards:
                raise
            problem = f"without {safeguards[0]}, {str(error).splitlines()[0][:300]}"
            return replace(self.whole[memory], verdict="undecided", problems=(problem,))

    def run(self) -> None:
        self.whole = dict(
            zip(self.memories, self.bench.side_by_side(self._check, self.memories), strict=True)
        )
        cells = [(m, name) for m in self.memories if not self._obstacle(m) for name in self.safeguards]
        self.without = dict(
            zip(cells, self.bench.side_by_side(lambda c: self._check(*c), cells), strict=True)
        )

    def _obstacle(self, memory: str) -> str | None:
        whole = self.whole[memory]
        if whole.violated:
            return f"under {memory}, {whole.violated} is violated with none of these omitted"
        return "; ".join(whole.problems) if whole.verdict == "undecided" else None

    def _is_reached(self, safeguard: str) -> bool:
        """A barrier changes nothing on a strong memory, but shows on a weaker one."""
        runs = ((memory, run) for (memory, name), run in self.without.items() if name == safeguard)
        return any(
            run.violated or (run.verdict == "holds" and _size(run) != _size(self.whole[memory]))
            for memory, run in runs
        )

    def _needed_in(self, safeguard: str, memory: str) -> str | None:
        known = self.known_memories or ["sc"]
        failing = (m for m in self.model.mechanism.models.values() if m.expected == "violated")
        alike = (m for m in failing if _memory(m) in known[: known.index(memory) + 1])
        return next((m.name for m in alike if safeguard in m.config.omitted), None)

    def need(self, safeguard: str, memory: str) -> Need:
        if obstacle := self._obstacle(memory):
            return Need(safeguard, memory, "undecided", self.whole[memory], obstacle)
        run = self.without[memory, safeguard]
        if run.violated and run.trace:
            return Need(safeguard, memory, "needed", run)
        if run.problems:
            return Need(safeguard, memory, "undecided", run, "; ".join(run.problems))
        verdict = "not needed" if self._is_reached(safeguard) else "not reached"
        return Need(safeguard, memory, verdict, run, needed_in=self._needed_in(safeguard, memory))


def find_needs(bench: Workbench, model: Model, settings: Settings) -> list[Need]:
    """Each safeguard is omitted alone, and the model is held to its mechanism's whole claim."""
    inquiry = _Inquiry(bench, model, settings)
    if not inquiry.safeguards:
        raise InputError(f"{model.name} has no safeguards left to omit")
    with sharing_jvms(bench):
        inquiry.run()
    return [inquiry.need(name, memory) for name in inquiry.safeguards for memory in inquiry.memories]
