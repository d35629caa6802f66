"""The encoded Init and Next of every core give just the states and the edges that TLC finds."""

import random
from collections import defaultdict
from functools import cache, partial

import pytest
from comparing import Instance, both, either, notes_of_tlc
from conftest import CATALOGUE

from pgspec.engines.smt.deciding import Session
from pgspec.engines.smt.queries import Encoding
from pgspec.engines.smt.solvers import solvers
from pgspec.engines.smt.steps import Walker
from pgspec.engines.tlc.resident import sharing_jvms
from pgspec.jobs.prove.cores import CoreProof
from pgspec.jobs.workbench import Workbench
from pgspec.tla.values import format_value

CORES = {plan.module: (mechanism, plan) for mechanism in CATALOGUE.mechanisms() for plan in mechanism.cores}
# Small enough to put every edge to a solver
WHOLE = {
    "CheckpointCore": {"NPages": 1, "NPartitions": 1, "NRecords": 0},
    "ClogCore": {"NBackends": 1, "NXids": 1},
    "CompletionCountCore": {"NEntries": 2, "NBackends": 1, "NXids": 1},
    "FreelistCore": {"NProcs": 1, "NBuffers": 2},
    "SlruCore": {"NProcs": 1, "NSlots": 1, "NPages": 1, "NContents": 2},
    "SnapshotCacheCore": {"NEntries": 1, "NBackends": 1, "NXids": 0},
}
SMALLER = {"CheckpointCore": {"NPages": 1, "NRecords": 2}}  # Than its `small`, at which this takes minutes


@pytest.fixture(scope="module")
def shared():
    bench = Workbench(project=CATALOGUE.project)
    with sharing_jvms(bench), solvers(bench) as started:
        yield bench, started, cache(lambda name: CoreProof.of(bench, *CORES[name], {}))


def ask_tlc(bench, proof, settings, starts=None):
    """The initial states, and each state's successors. With `starts`, only the successors of those."""
    names = list(proof.core.formulas.variables)
    listed = (
        " /\\ ".join(f"{name} = {format_value(state[name])}" for name in names) for state in starts or ()
    )
    start = " \\/ ".join(f"({each})" for each in listed) or "Init"
    definitions = f"""
Shown == [{", ".join(f"{name} |-> {name}" for name in names)}]
Start == ({start}) /\\ PgspecNote(<<"start", Shown>>)
Edge == PgspecNote(<<"edge", Shown, Shown'>>) /\\ {format_value(not starts)}
"""
    config = "INIT Start NEXT Next ACTION_CONSTRAINT Edge"
    output = notes_of_tlc(
        bench, proof.sources, proof.plan.module, proof.core.constants(settings), definitions, config
    )
    initial, successors = dict.fromkeys(state for (state,) in output.noted("start")), defaultdict(dict)
    for before, after in output.noted("edge"):
        successors[before][after] = None
    reached = {**initial, **{after: None for each in successors.values() for after in each if not starts}}
    assert len(reached) >= output.distinct_states > 0  # A function can be printed in two ways.
    return list(initial), {state: list(successors[state]) for state in reached}


def answers(z3, encoding, common, questions):
    """Whether each can hold along with what is common."""
    z3.check(encoding.script(common, questions))
    return z3.run("".join(f"(push)(assert {question})(check-sat)(pop)" for question in questions)).split()


def require_starts(z3, instance, states):
    ways, _ = instance.encoding.starts()

    def some_way(ending):
        return either(both([*way.guards, ending(way.scope)]) for way in ways)

    others = some_way(lambda scope: f"(not {either(instance.is_state(scope, state) for state in states)})")
    each = [some_way(partial(instance.is_state, state=state)) for state in states]
    assert answers(z3, instance.encoding, instance.axioms, [others, *each]) == [
        "unsat",
        *["sat"] * len(states),
    ]


@pytest.mark.parametrize("name", CORES)
def test_the_whole_graph(shared, name):
    bench, (z3, _), proof_of = shared
    proof, settings = proof_of(name), WHOLE[name] | {"Omit": frozenset()}
    initial, successors = ask_tlc(bench, proof, settings)
    instance = Instance(proof.core, settings, range(-1, 3))
    require_starts(z3, instance, initial)
    compare_steps(z3, instance, successors)
    print(f"{name}: {len(successors)} states, {sum(map(len, successors.values()))} edges")


def test_the_checkpoints_graph_with_a_record(shared):
    """Only now is anything logged and redone. All of its states would take minutes."""
    bench, (z3, _), proof_of = shared
    proof, settings = (
        proof_of("CheckpointCore"),
        WHOLE["CheckpointCore"] | {"NRecords": 1, "Omit": frozenset()},
    )
    initial, successors = ask_tlc(bench, proof, settings)
    instance = Instance(proof.core, settings, range(-1, 3))
    require_starts(z3, instance, initial)
    sample = random.Random(1).sample(list(successors), 100)
    assert any(state["phase"] == "recovery" and state["next"] <= state["inserted"] for state in sample)
    compare_steps(z3, instance, {state: successors[state] for state in sample})


def compare_steps(z3, instance, successors, most=None):
    """The next state has symbols of its own, so the ways are written out once."""
    encoding = instance.encoding
    walker = Walker(encoding.translator, encoding.variables)
    before, after = (walker.ways(encoding.core["TypeOK"], encoding.assumed)[0] for _ in range(2))
    ways = [way for action in encoding.actions for way in encoding.steps(action, before)[0]]
    ends = [{name: way.scope[f"{name}'"] for name in sorted(encoding.variables)} for way in ways]
    step = either(
        both([*way.guards, *(instance.same(value, after.scope[name]) for name, value in end.items())])
        for way, end in zip(ways, ends, strict=True)
    )
    questions, expected = [], []
    for state, targets in successors.items():
        here, theres = (
            instance.is_state(before.scope, state),
            [instance.is_state(after.scope, t) for t in targets],
        )
        sample = random.Random(1).sample(theres, min(len(theres), most or len(theres)))
        questions += [both([here, f"(not {either(theres)})"]), *(both([here, there]) for there in sample)]
        expected += ["unsat", *["sat"] * len(sample)]
    assert answers(z3, encoding, [*instance.axioms, step], questions) == expected


@pytest.mark.parametrize("intact", [True, False], ids=["intact", "no-safeguards"])
@pytest.mark.parametrize("name", CORES)
def test_every_way_of_every_action_at_a_size_with_races(shared, name, intact):
    """From a state in which it is enabled, as the solver finds one."""
    bench, started, proof_of = shared
    proof = proof_of(name)
    omit = frozenset(each.omit for each in proof.obligations() if each.omit and not intact)
    settings = proof.plan.small | SMALLER.get(name, {}) | {"Omit": omit}
    small, session = Encoding(proof.core, proof.core.constants(settings)), Session(started[:1], len, len)
    stuck = [query for query in small.stuck() if intact or query.action.formula.strings & omit]
    found = [each for query in stuck if (each := session.counterexample(small, [query]))]
    assert len(found) > len(stuck) / 2
    _, successors = ask_tlc(bench, proof, settings, [each.states[0] for each in found])
    compare_steps(started[0], Instance(proof.core, settings, range(-1, 4)), successors, most=4)
