"""A core's proof for any size, by z3 and cvc5."""

import time
from collections.abc import Sequence
from dataclasses import replace

from pgspec.base.errors import ToolError
from pgspec.engines.smt.deciding import Session
from pgspec.engines.smt.queries import Encoding
from pgspec.engines.smt.solvers import TimedOut, solvers, versions
from pgspec.jobs.prove.cores import CoreProof
from pgspec.jobs.prove.failures import logged_session, queries, small_encoding, where, with_counterexample
from pgspec.jobs.prove.obligations import Obligation, ProveResult
from pgspec.jobs.workbench import Workbench
from pgspec.tla.values import format_constants


def _find_example(
    session: Session, proof: CoreProof, obligation: Obligation, result: ProveResult
) -> ProveResult:
    small = small_encoding(proof, obligation)
    if not obligation.omit and not session.counterexample(small, small.never_starts()):
        return replace(
            result, problem=f"no state satisfies Init with {format_constants(proof.small(obligation))}"
        )
    if found := session.counterexample(small, queries(small, obligation)):
        return with_counterexample(result, proof, obligation, found)
    settings = proof.settings | ({"Omit": frozenset([obligation.omit])} if obligation.omit else {})
    encoding = Encoding(proof.core, proof.core.constants(settings))
    if any(session.doubt(encoding, query) for query in queries(encoding, obligation)):
        return replace(
            result,
            problem=f"no example with {format_constants(proof.small(obligation))}: {obligation.meaning}",
        )
    return result.judged(obligation, False)


def _prove(
    session: Session, proof: CoreProof, encoding: Encoding, obligation: Obligation, result: ProveResult
) -> ProveResult:
    searched = False
    for query in queries(encoding, obligation):
        if not session.doubt(encoding, query):
            continue
        if not searched:
            small, searched = small_encoding(proof, obligation), True
            if found := session.counterexample(small, queries(small, obligation)):
                return with_counterexample(result, proof, obligation, found)
        if doubt := session.doubt(encoding, query, singly=True):
            small_sizes = format_constants(proof.small(obligation))
            problem = f"{doubt.answer} {'' if query.action else 'in '}{where(query, doubt.goal)}"
            problem += f"\nThere is no counterexample with {small_sizes}."
            return replace(
                result,
                problem=problem,
                action=query.action.name if query.action else None,
                clause=doubt.goal.clause,
            )
    return result.judged(obligation, False)


def prove_by_smt(bench: Workbench, proof: CoreProof, obligations: Sequence[Obligation]) -> list[ProveResult]:
    encoding, results = Encoding(proof.core, proof.core.constants(proof.settings)), []
    with bench.jvm_slots, solvers(bench) as started:
        for obligation in obligations:
            result, began = proof.result(obligation, "smt", versions()).begun(bench.out), time.monotonic()
            with logged_session(bench, started, result) as session:
                try:
                    if obligation.wants_example:
                        result = _find_example(session, proof, obligation, result)
                    else:
                        result = _prove(session, proof, encoding, obligation, result)
                except TimedOut:
                    result = replace(result, problem="timed out")
                except ToolError as error:  # Such as a system that has no cvc5
                    result = replace(result, problem=str(error))
            results.append(replace(result, seconds=time.monotonic() - began))
    return results
