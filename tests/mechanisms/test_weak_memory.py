"""WeakMemory, SharedMemory and LoadOrder on litmus tests. docs/weak-memory.md tabulates the same cases."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import CATALOGUE

from pgspec.engines.tlc.job import TlcJob
from pgspec.engines.tlc.running import run_tlc
from pgspec.jobs.workbench import Workbench
from pgspec.project.folders import Project
from pgspec.tla.source import Sources

SETTINGS = ("sc", "tso", "weak")
NEVER, WEAK, TSO = (), ("weak",), ("tso", "weak")

Instruction = tuple[str | int, ...]
Loads = tuple[tuple[int, ...], ...]  # By thread
Outcome = tuple[Loads, tuple[int, ...]]  # With the final x and y


def instruction(word: str) -> Instruction:
    """`x=1` is a store, `x` a load, `lock:1` or `swap:x` an operation, and anything else a barrier."""
    if ":" in word:
        operation, operand = word.split(":")
        return (operation, int(operand) if operand.isdigit() else operand)
    place, _, value = word.partition("=")
    if value:
        return ("store", place, int(value))
    return ("load", place) if place in ("x", "y") else (word,)


@dataclass(frozen=True)
class Litmus:
    text: str  # Threads, with | between them
    loads: tuple[int, ...]  # The outcome in question: all loads in the order of the text,
    allowed: tuple[str, ...]
    final: tuple[int, int] | None = None  # and x and y, if they matter

    @property
    def threads(self) -> list[list[Instruction]]:
        return [[instruction(word) for word in thread.split()] for thread in self.text.split("|")]

    def shown_by(self, outcome: Outcome) -> bool:
        loads, final = outcome
        return sum(loads, ()) == self.loads and self.final in (None, final)


CASES = {
    "MP": Litmus("x=1 y=1 | y x", (1, 0), WEAK),
    "MP+wmb": Litmus("x=1 wmb y=1 | y x", (1, 0), WEAK),
    "MP+rmb": Litmus("x=1 y=1 | y rmb x", (1, 0), WEAK),
    "MP+wmb+rmb": Litmus("x=1 wmb y=1 | y rmb x", (1, 0), NEVER),
    "MP+mb+mb": Litmus("x=1 mb y=1 | y mb x", (1, 0), NEVER),
    "MP+wrong-barriers": Litmus("x=1 rmb y=1 | y wmb x", (1, 0), WEAK),
    "MP+late-mb": Litmus("x=1 y=1 mb | y rmb x", (1, 0), WEAK),
    # The store just before the barrier may leave first; the barrier must outlive it.
    "MP+wmb-after-two": Litmus("x=1 y=1 wmb y=2 | y rmb x", (2, 0), NEVER),
    "SB": Litmus("x=1 y | y=1 x", (0, 0), TSO),
    "SB+wmb+rmb": Litmus("x=1 wmb rmb y | y=1 wmb rmb x", (0, 0), TSO),
    "SB+mb": Litmus("x=1 mb y | y=1 x", (0, 0), TSO),
    "SB+mb+mb": Litmus("x=1 mb y | y=1 mb x", (0, 0), NEVER),
    "SB+forwarding": Litmus("x=1 x y | y=1 y x", (1, 0, 1, 0), TSO),
    "2+2W": Litmus("x=1 y=2 | y=1 x=2", (), WEAK, final=(1, 1)),
    "2+2W+wmb+wmb": Litmus("x=1 wmb y=2 | y=1 wmb x=2", (), NEVER, final=(1, 1)),
    "CoRR": Litmus("x=1 x=2 | x x", (2, 1), NEVER),
    "CoRR+two-writers": Litmus("x=1 | x=2 | x x x", (1, 2, 1), NEVER),
    "CoWW": Litmus("x=1 x=2", (), NEVER, final=(1, 0)),
    "CoWR": Litmus("x=1 x | x=2", (2,), NEVER, final=(1, 0)),
    "CoRW": Litmus("x x=1 | x=2", (2,), NEVER, final=(2, 0)),
    "WRC": Litmus("x=1 | x y=1 | y x", (1, 1, 0), WEAK),
    "IRIW": Litmus("x=1 | y=1 | x y | y x", (1, 0, 1, 0), WEAK),
    # These are lost if a barrier is taken to run only just before the access that follows it.
    "MP+early-mb": Litmus("x=1 wmb y=1 | mb y x", (1, 0), WEAK),
    "MP+early-rmb": Litmus("x=1 rmb x y | y=1 mb x mb x=2", (2, 0, 1), WEAK),
    "LB+rmb+wmb": Litmus("x rmb y=1 | y wmb x=1", (1, 1), NEVER),
    # POWER allows all of these, and ARM the first three.
    "LB": Litmus("x y=1 | y x=1", (1, 1), NEVER),
    "S+wmb": Litmus("x=2 wmb y=1 | y x=1", (1,), NEVER, final=(2, 1)),
    "WRC+rmb": Litmus("x=1 | x y=1 | y rmb x", (1, 1, 0), NEVER),
    "IRIW+rmb+rmb": Litmus("x=1 | y=1 | x rmb y | y rmb x", (1, 0, 1, 0), NEVER),
    "R+wmb+mb": Litmus("x=1 wmb y=1 | y=2 mb x", (0,), NEVER, final=(1, 2)),
}
ONE_BARRIER_A_STEP = {name: case for name, case in CASES.items() if not re.search(r"mb (\||.?mb)", case.text)}
LOCKED = {
    "SB+unlock": Litmus("lock:1 x=1 unlock:1 y | lock:2 y=1 unlock:2 x", (0, 0), TSO),
    "MP+unlock": Litmus("lock:1 x=1 unlock:1 y=1 | y rmb x", (1, 0), WEAK),
    "SB+relock": Litmus("lock:1 x=1 unlock:1 lock:1 y unlock:1 | y=1 mb x", (0, 0), WEAK),
    "MP+one-lock": Litmus("lock:1 x=1 y=1 unlock:1 | lock:1 y x unlock:1", (1, 0), NEVER),
    "relock-excludes": Litmus("lock:1 unlock:1 lock:1 x=1 x=2 unlock:1 | lock:1 x unlock:1", (1,), NEVER),
    # ARM allows this one, so LoadsInOrder must fail.
    "MP+lock": Litmus("x=1 wmb y=1 | y lock:1 x unlock:1", (1, 0), NEVER),
    "swap-is-atomic": Litmus("swap:x | swap:x", (0, 0), NEVER),
    "SB+swaps": Litmus("swap:x y | swap:y x", (0, 0, 0, 0), NEVER),
}


def interleavings(threads: list[list[Instruction]], memory: dict, loads: Loads) -> Iterator[Outcome]:
    """Sequential consistency, from its definition."""
    if not any(threads):
        yield loads, (memory["x"], memory["y"])
    for t, thread in enumerate(threads):
        if not thread:
            continue
        kind, *operands = thread[0]
        seen = (memory[operands[0]],) if kind == "load" else ()
        yield from interleavings(
            [*threads[:t], thread[1:], *threads[t + 1 :]],
            memory | dict([operands]) if kind == "store" else memory,
            (*loads[:t], loads[t] + seen, *loads[t + 1 :]),
        )


def run(module, cases, constants=""):
    """Every outcome, by case and setting; and the cases that have a late load."""
    programs = json.dumps([case.threads for case in cases.values()]).replace("[", "<< ").replace("]", " >>")
    project = Project.find()
    job = TlcJob(
        name="litmus",
        sources=Sources.load([Path(__file__).parent / "litmus" / f"{module}.tla"], project.library),
        root="MCLitmus",
        config=f"INIT Init NEXT Next CONSTANTS Programs <- Cases {constants}",
        generated={"MCLitmus": f"---- MODULE MCLitmus ----\nEXTENDS {module}\nCases == {programs}\n====\n"},
    )
    done = run_tlc(Workbench(project), job)
    assert done.output.completed and not done.output.violation and not done.undecided

    found, names = defaultdict(set), list(cases)
    for setting, program, loads, final in done.output.noted("outcome"):
        found[names[program - 1], setting].add((loads, final))
    return dict(found), {names[program - 1] for (program,) in done.output.noted("late")}


@pytest.fixture(scope="module")
def outcomes():
    return run("Litmus", CASES)[0]


@pytest.fixture(scope="module")
def ready_made():
    return {each: run("SharedLitmus", ONE_BARRIER_A_STEP | LOCKED, f'Memory = "{each}"') for each in SETTINGS}


@pytest.mark.parametrize("name", CASES)
def test_outcome_is_allowed_in_just_these_settings(name, outcomes):
    case = CASES[name]
    assert tuple(each for each in SETTINGS if any(map(case.shown_by, outcomes[name, each]))) == case.allowed


@pytest.mark.parametrize("name", CASES)
def test_sc_gives_the_interleavings(name, outcomes):
    threads = CASES[name].threads
    assert outcomes[name, "sc"] == set(interleavings(threads, {"x": 0, "y": 0}, ((),) * len(threads)))


@pytest.mark.parametrize("name", CASES)
def test_each_setting_allows_what_the_stronger_one_does(name, outcomes):
    assert outcomes[name, "sc"] <= outcomes[name, "tso"] <= outcomes[name, "weak"]


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("Co") or name.endswith("+mb+mb")])
def test_one_place_or_full_barriers_leave_only_the_interleavings(name, outcomes):
    assert outcomes[name, "weak"] == outcomes[name, "sc"]


def test_a_barrier_that_shares_a_step_with_an_access_loses_no_outcome(outcomes, ready_made):
    for setting, (found, _) in ready_made.items():
        for name in ONE_BARRIER_A_STEP:
            assert found[name, setting] == outcomes[name, setting], name


@pytest.mark.parametrize("name", LOCKED)
def test_spinlocks_and_exchanges_are_just_this_strong(name, ready_made):
    shown = [each for each in SETTINGS if any(map(LOCKED[name].shown_by, ready_made[each][0][name, each]))]
    assert tuple(shown) == LOCKED[name].allowed


def test_load_order_fails_just_where_a_store_could_pass_a_load(ready_made):
    assert ready_made["weak"][1] == {"LB", "S+wmb", "WRC", "WRC+rmb", "MP+lock"}


def test_load_order_fails_in_a_spec_once_a_slot_is_filled_under_its_reader(pgspec, tmp_path):
    (tmp_path / "order.cfg").write_text("SPECIFICATION Spec INVARIANT LoadsInOrder")
    constants = "Design=scan NTxns=1 NSubxids=3 NSnapshots=1 Memory=weak Omit=subxid-write-barrier"
    settings = [f"--set={each}" for each in constants.split()]
    (result,) = pgspec("check", "snapshot/subxids-weak", "--config", "order.cfg", *settings, "--json").results
    assert result["property"] == "LoadsInOrder"


@pytest.mark.parametrize(
    ("failing", "holding"),
    [
        ("clog/no-barrier-weak", "barrier-weak no-barrier-tso"),
        ("freelist/early-hand-weak", "hand-weak"),
        ("snapshot/no-subxid-write-barrier-weak", "subxids-weak no-subxid-barriers-tso"),
        ("snapshot/no-subxid-read-barrier-weak", "subxids-weak no-subxid-barriers-tso"),
        ("snapshot/no-known-write-barrier-weak", "standby-weak no-known-barriers-tso"),
        ("snapshot/no-known-read-barrier-weak", "standby-weak no-known-barriers-tso"),
    ],
)
def test_a_model_that_holds_is_large_enough_to_miss_its_barrier(failing, holding):
    """`verify` checks the verdicts. This ties them together."""
    failing, aside = CATALOGUE.model(failing), {"Omit": None, "Memory": None}
    for model in map(failing.mechanism.models.get, holding.split()):
        assert model.config.constants | aside == failing.config.constants | aside
        assert failing.property in model.config.checked
