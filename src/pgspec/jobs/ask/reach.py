"""Can this happen? TLC is asked to show that it cannot."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from pgspec.base.cache import digest
from pgspec.base.errors import InputError, Status, unknown
from pgspec.base.files import write_text
from pgspec.jobs.check.checking import check_target
from pgspec.jobs.check.result import CheckResult
from pgspec.jobs.check.targets import Target
from pgspec.jobs.workbench import Workbench
from pgspec.tla.itf import to_itf
from pgspec.tla.module import Module
from pgspec.tla.source import Sources
from pgspec.tla.trace import Trace

EXPRESSION = Path("the expression")  # Where errors say that they are
# A symmetry or a view that suits the model's properties need not suit the expression.
DROPPED = "INVARIANTS?|PROPERTY|PROPERTIES|CHECK_DEADLOCK|POSTCONDITIONS?|SYMMETRY|VIEW|ALIAS"
NEVER = "PgspecNever"
MAX_LENGTH = 10_000


@dataclass(frozen=True)
class ReachResult:
    expression: str
    check: CheckResult
    trace: Trace | None = None
    trace_path: Path | None = None

    @property
    def verdict(self) -> str:
        return "reachable" if self.trace else "unreachable" if self.check.verdict == "holds" else "undecided"

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.verdict == "undecided" else Status.OK

    def to_json(self) -> dict[str, object]:
        checked = self.check.to_json()
        shared = (
            "model",
            "constants",
            "distinct_states",
            "limits",
            "weak_variables",
            "problems",
            "warnings",
            "seconds",
        )
        return {key: checked[key] for key in shared} | {
            "expression": self.expression,
            "verdict": self.verdict,
            "steps": self.trace and len(self.trace.steps) - 1,
            "trace": self.trace_path and str(self.trace_path),
        }


def _module(target: Target, expression: str, never: str) -> Module:
    """The expression keeps its line numbers and its alignment, and cannot leave its definition."""
    start = f"---- MODULE PgspecReach ---- EXTENDS {target.module.stem} PgspecGoal == "
    text = start + expression.replace("\n", "\n" + " " * len(start))
    ending = f"{NEVER} == {never}\n===="
    module = Module(EXPRESSION, f"{text}\n{ending}\n")
    units = [unit for whole in module.tree.named_children for unit in whole.named_children]
    defined = [
        unit for unit in units if unit.type not in ("header_line", "identifier", "extends", "double_line")
    ]
    if module.tree.has_error or len(defined) != 2 or not module.code.endswith(f"\n{ending}"):
        raise InputError(f"{expression[:200]!r} is not one TLA+ expression")
    return module


def _asking(target: Target, expression: str, keyword: str, never: str) -> Target:
    module = _module(target, expression, never)
    return replace(
        target,
        module=Path(f"{module.name}.tla"),
        sources=Sources({module.name: module, **target.sources.modules}),
        config=target.config.without(DROPPED).with_lines(f"{keyword} {NEVER}", "CHECK_DEADLOCK FALSE"),
        model=None,
        modest=True,  # Several workers need not find the shortest way.
    )


def _check(bench: Workbench, target: Target, expression: str) -> CheckResult:
    """Of states, or of steps if TLC finds that it has primes."""
    modules = target.sources.extended_by(target.module.stem)
    state = f"<<{', '.join(name for module in modules for name in module.variables)}>>"
    # TLC refuses an invariant that is constant.
    of_states = _asking(target, expression, "INVARIANT", f"~PgspecGoal /\\ (TRUE \\/ {state} = <<>>)")
    if any(map(of_states.usage.is_temporal, of_states.usage.meanings("PgspecGoal"))):
        raise InputError("the expression is temporal. It must be about one state, or with primes one step")
    try:
        return check_target(bench, of_states)
    except InputError as error:
        if "not a state predicate" not in str(error):
            raise
    return check_target(bench, _asking(target, expression, "PROPERTY", f"[][~PgspecGoal]_{state}"))


def _in_plain_words(error: InputError, target: Target) -> InputError:
    """Without the module that the expression was put in."""
    if not (
        cause := re.match(rf"{EXPRESSION}:\d+: (.*?)( While working| line \d+, col|$)", str(error), re.M)
    ):
        return error
    if name := re.match(r"Unknown operator: `(\w+)", cause[1]):
        known = {*target.sources.variables, *target.sources.definitions, *target.config.constants}
        return InputError(unknown("name", name[1], known), EXPRESSION)
    return InputError("it is not true or false" if "~ to a non-boolean" in cause[1] else cause[1], EXPRESSION)


def reach(bench: Workbench, target: Target, expression: str) -> ReachResult:
    if len(expression := expression.replace("\r", "").strip("\n")) > MAX_LENGTH:
        raise InputError(f"the expression is longer than the limit of {MAX_LENGTH:,} characters")
    try:
        check = _check(bench, target, expression)
    except InputError as error:
        raise _in_plain_words(error, target) from None
    if check.violated == "Assumption":
        raise InputError(f"the spec does not allow these constants: {check.problems[0]}")
    if check.trace_path:
        check.trace_path.unlink()
    if check.violated != NEVER or not check.trace:
        return ReachResult(expression, check)
    steps = len(check.trace.steps) - 1
    trace = replace(
        check.trace,
        violated="",
        question=f"Can this happen: {' '.join(expression.split())}?",
        explanation=f"Yes, in {steps} step{'s' * (steps != 1)} and no fewer."
        if steps
        else "Yes, at the start.",
    )
    name = target.name if target.model else target.module.stem
    path = bench.out / "traces" / f"{name}-reach-{digest(expression, target.config.text)[:8]}.itf.json"
    write_text(path, to_itf(trace))
    return ReachResult(expression, check, trace, path)
