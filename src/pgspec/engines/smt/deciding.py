"""Putting queries to the solvers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pgspec.engines.smt.queries import Encoding, Goal, Query
from pgspec.engines.smt.solvers import Solver
from pgspec.engines.smt.states import concrete, terms_of
from pgspec.engines.smt.terms import strings_in
from pgspec.tla.values import Value

MANY_GOALS = 20


@dataclass(frozen=True)
class Doubt:
    """A goal that was not proved."""

    query: Query
    goal: Goal
    answer: str  # Such as "z3 answers unknown"


@dataclass(frozen=True)
class Counterexample:
    query: Query
    goal: Goal
    states: list[dict[str, Value]]
    chosen: list[Value]


def evaluated(z3: Solver, script: str, terms: Sequence[str]) -> list[str]:
    """z3 has names of its own for the strings, so it is asked for those too."""
    strings = strings_in(script)
    answers = z3.evaluate([*strings, *terms])
    ours = dict(zip(answers, strings, strict=False))
    return [ours.get(answer, answer) for answer in answers[len(strings) :]]


@dataclass(frozen=True)
class Session:
    solvers: list[Solver]
    log: Callable[[str], object]
    report: Callable[[str], None]

    def _check(self, solver: Solver, query: Query, script: str, briefly: bool = False) -> str:
        about = query.action.name if query.action else "a state"
        self.report(f"{solver.name} on {about}")
        answer = solver.check(script, briefly)
        shown = f"(reset)\n(set-logic ALL)\n{script}(check-sat)\n" if solver is self.solvers[0] else ""
        self.log(f"{shown}; {solver.name} on {about}: {answer}\n")
        return answer

    def _objection(
        self, encoding: Encoding, query: Query, goals: Sequence[Goal], briefly: bool = False
    ) -> str | None:
        """cvc5 first gets only the premises that z3 used. To prove it from fewer is to prove more."""
        z3, cvc5 = self.solvers
        script = encoding.refutation(query, goals)
        if (answer := self._check(z3, query, script, briefly)) != "unsat":
            return f"z3 answers {answer}"
        used = z3.premises_used()
        fewer = replace(query, premises=tuple(each for n, each in enumerate(query.premises) if n in used))
        for attempt in (encoding.refutation(fewer, goals), script):
            if (answer := self._check(cvc5, query, attempt, briefly)) == "unsat":
                return None
        return f"cvc5 answers {answer}"

    def _proved_by_clause(self, encoding: Encoding, query: Query) -> bool:
        """Many goals at once need many premises, which cvc5 is slow with. A few are not worth the calls."""
        clauses = (list(goals) for _, goals in groupby(query.goals, lambda goal: goal.clause))
        return len(query.goals) > MANY_GOALS and not any(
            self._objection(encoding, query, goals, briefly=True) for goals in clauses
        )

    def doubt(self, encoding: Encoding, query: Query, singly: bool = False) -> Doubt | None:
        """None only if every solver proves every goal: by clause, all at once, or else singly."""
        if not singly and self._proved_by_clause(encoding, query):
            return None
        for goals in [[goal] for goal in query.goals] if singly else filter(None, [query.goals]):
            if objection := self._objection(encoding, query, goals):
                return Doubt(query, goals[0], objection)
        return None

    def counterexample(self, encoding: Encoding, queries: Iterable[Query]) -> Counterexample | None:
        """The first that every solver accepts, for an encoding of a fixed size."""
        first, *others = self.solvers
        for query in queries:
            values = [*(value for state in query.states for value in state.values()), *query.chosen]
            if not query.goals or self._check(first, query, encoding.refutation(query, query.goals)) != "sat":
                continue
            # Applications come inner ones first, so the first that fails rests on nothing undefined.
            truths = first.evaluate([goal.text for goal in query.goals])
            suspects = [goal for goal, truth in zip(query.goals, truths, strict=False) if truth != "true"]
            terms = terms_of(values)
            for goal in suspects:
                script = encoding.refutation(query, [goal], terms)
                if all(self._check(solver, query, script) == "sat" for solver in (first, *others)):
                    found = iter(concrete(values, evaluated(first, script, terms)))
                    states = [{name: next(found) for name in state} for state in query.states]
                    return Counterexample(query, goal, states, list(found))
        return None
