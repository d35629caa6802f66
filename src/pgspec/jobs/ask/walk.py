"""A behaviour that is chosen a step at a time. TLC gives the choices."""

from dataclasses import dataclass, replace
from typing import Any

from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import name_within
from pgspec.engines.tlc.running import run_tlc
from pgspec.jobs.check.command import tlc_job, with_any_values
from pgspec.jobs.check.targets import Target
from pgspec.jobs.workbench import Workbench
from pgspec.jobs.wrappers import render
from pgspec.tla.trace import Step, Trace
from pgspec.tla.values import Value, entries, format_value


@dataclass(frozen=True)
class Choice:
    step: Step
    broken: tuple[str, ...]  # The invariants that are false after it


class Walk:
    def __init__(self, bench: Workbench, target: Target) -> None:
        if not (target.model and target.sources.algorithm):
            raise InputError(f"{target.name} is not a model of a PlusCal algorithm")
        self._bench, self._target, self._algorithm = bench, target, target.sources.algorithm
        self.mechanism = target.model.mechanism
        self._variables = sorted(self._algorithm.variables)
        self.taken: list[Choice] = []
        self._menus = [self._choices_after(None)]  # One more than `taken`
        if len(self.choices) == 1:
            self.take(self.choices[0])
        self._start = len(self.taken)

    @property
    def choices(self) -> list[Choice]:
        """The enabled steps, or at first the initial states if there are several."""
        return self._menus[-1]

    def take(self, choice: Choice) -> None:
        self._menus.append(self._choices_after(choice.step.state))
        self.taken.append(choice)

    def back(self) -> None:
        if len(self.taken) > self._start:
            del self._menus[-1], self.taken[-1]

    @property
    def violated(self) -> str:
        if not self.taken:
            return ""
        unfinished = {*(entries(self.taken[-1].step.state["pc"]) or {}).values()} - {"Done"}
        is_stuck = unfinished and not self.choices and "Deadlock" in self._target.config.checked
        return next(iter(self.taken[-1].broken), "Deadlock" if is_stuck else "")

    def trace(self) -> Trace:
        involved = self._target.sources.reachable_from([self.violated])
        return Trace(
            steps=tuple(choice.step for choice in self.taken),
            model=self._target.name,
            violated=self.violated,
            meaning=self.mechanism.properties.get(self.violated, ""),
            constants=self._target.config.constants,
            involved=tuple(name for name in self._variables if name in involved),
            process_locals=tuple(self._algorithm.process_locals),
        )

    def _choice(
        self, values: tuple[Value, ...], broken: frozenset[str], process: Value = 0, at: str = ""
    ) -> Choice:
        step = Step(dict(zip(self._variables, values, strict=True)))
        if label := self._algorithm.labels.get(at):
            file = name_within(self.mechanism.project.root, self._algorithm.path)
            step = Step(step.state, at, process, label.actor(format_value(process)) or None, file, label.line)
        return Choice(step, tuple(name for name in self._target.config.invariants if name in broken))

    def _choices_after(self, state: dict[str, Value] | None) -> list[Choice]:
        target = self._target
        module = render(
            "PgspecSteps",
            self.mechanism,
            module=target.module.stem,
            variables=self._variables,
            invariants=target.config.invariants,
            state=state,
        )
        config = target.config.without("(?!CONSTANT).*")
        job = replace(
            tlc_job(self._bench, replace(target, modest=True)),
            root="PgspecSteps",
            config=config.with_lines("INIT PgspecInit NEXT PgspecNext CHECK_DEADLOCK FALSE").code,
            generated={"PgspecSteps": module},
            cacheable=False,
        )
        run = run_tlc(self._bench, with_any_values(job, target))
        if run.undecided:
            raise ToolError(run.undecided)
        if run.output.violation:
            raise InputError(" ".join(run.output.violation.text.split()))
        notes: Any = dict.fromkeys(run.output.noted("state"))
        return [self._choice(*note) for note in notes]
