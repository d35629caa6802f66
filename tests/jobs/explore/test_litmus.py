"""The memory model of `explore`, against the published verdicts and against C++20's axioms.

The tests and their names are the standard ones, as in "Repairing sequential consistency in C/C++11" by
Lahav, Vafeiadis, Kang, Hur and Dreyer. litmus.c says how to read a program. No order means relaxed.
"""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import axioms
import pytest
from conftest import ROOT

ALLOWED, FORBIDDEN = True, False

VERDICTS = {
    "MP": ("Wx1 Wy1; Ry Rx", "10", ALLOWED),
    "MP+rel": ("Wx1 Wy1.rel; Ry Rx", "10", ALLOWED),
    "MP+acq": ("Wx1 Wy1; Ry.acq Rx", "10", ALLOWED),
    "MP+rel+acq": ("Wx1 Wy1.rel; Ry.acq Rx", "10", FORBIDDEN),
    "MP+fences": ("Wx1 F.rel Wy1; Ry F.acq Rx", "10", FORBIDDEN),
    "MP+fence+acq": ("Wx1 F.rel Wy1; Ry.acq Rx", "10", FORBIDDEN),
    "MP+rel+fence": ("Wx1 Wy1.rel; Ry F.acq Rx", "10", FORBIDDEN),
    "MP+swapped fences": ("Wx1 F.acq Wy1; Ry F.rel Rx", "10", ALLOWED),
    "MP+late fence": ("Wx1 Wy1 F.sc; F.sc Ry Rx", "10", ALLOWED),
    "SB": ("Wx1 Ry; Wy1 Rx", "00", ALLOWED),
    "SB+rel+acq": ("Wx1.rel Ry.acq; Wy1.rel Rx.acq", "00", ALLOWED),
    "SB+acq_rel fences": ("Wx1 F.ar Ry; Wy1 F.ar Rx", "00", ALLOWED),
    "SB+sc": ("Wx1.sc Ry.sc; Wy1.sc Rx.sc", "00", FORBIDDEN),
    "SB+three sc": ("Wx1.sc Ry.sc; Wy1.sc Rx.acq", "00", ALLOWED),
    "SB+sc fences": ("Wx1 F.sc Ry; Wy1 F.sc Rx", "00", FORBIDDEN),
    "SB+one sc fence": ("Wx1 F.sc Ry; Wy1 Rx", "00", ALLOWED),
    "SB+sc fence+sc": ("Wx1 F.sc Ry; Wy1.sc Rx.sc", "00", FORBIDDEN),
    "SB+sc updates": ("Xx1.sc Ry; Xy1.sc Rx", "0000", ALLOWED),
    "SB+one word's updates": ("Wx1 Az0.ar Ry; Wy1 Az0.ar Rx", "0000", FORBIDDEN),
    "LB+rel+acq": ("Rx.acq Wy1.rel; Ry.acq Wx1.rel", "11", FORBIDDEN),
    "S": ("Wx2 Wy1; Ry Wx1", "1 x=2", ALLOWED),
    "S+rel+acq": ("Wx2 Wy1.rel; Ry.acq Wx1", "1 x=2", FORBIDDEN),
    "R+rel+acq": ("Wx1.rel Wy1.rel; Wy2.rel Rx.acq", "0 x=1 y=2", ALLOWED),
    "R+sc fences": ("Wx1 F.sc Wy1; Wy2 F.sc Rx", "0 x=1 y=2", FORBIDDEN),
    "2+2W+rel": ("Wx1.rel Wy2.rel; Wy1.rel Wx2.rel", " x=1 y=1", ALLOWED),
    "2+2W+sc": ("Wx1.sc Wy2.sc; Wy1.sc Wx2.sc", " x=1 y=1", FORBIDDEN),
    "2+2W+sc fences": ("Wx1 F.sc Wy2; Wy1 F.sc Wx2", " x=1 y=1", FORBIDDEN),
    "WRC": ("Wx1; Rx Wy1; Ry.acq Rx", "110", ALLOWED),
    "WRC+rel+acq": ("Wx1; Rx Wy1.rel; Ry.acq Rx", "110", FORBIDDEN),
    "WRC+sc loads": ("Wx1.sc; Rx.sc Wy1; Ry.sc Rx.sc", "110", ALLOWED),
    "ISA2": ("Wx1 Wy1.rel; Ry Wz1; Rz.acq Rx", "110", ALLOWED),
    "ISA2+rel+acq": ("Wx1 Wy1.rel; Ry.acq Wz1.rel; Rz.acq Rx", "110", FORBIDDEN),
    "ISA2+outer sc fences": ("Wx1 F.sc Wy1; Ry Wz1; Rz F.sc Rx", "110", ALLOWED),
    "RWC+acq": ("Wx1.rel; Rx.acq Ry.acq; Wy1 F.sc Rx", "100", ALLOWED),
    "RWC+sc fences": ("Wx1; Rx F.sc Ry; Wy1 F.sc Rx", "100", FORBIDDEN),
    "W+RWC": ("Wx1 Wz1.rel; Rz.acq F.sc Ry; Wy1 F.sc Rx", "100", FORBIDDEN),
    "IRIW+acq": ("Wx1.rel; Wy1.rel; Rx.acq Ry.acq; Ry.acq Rx.acq", "1010", ALLOWED),
    "IRIW+sc": ("Wx1.sc; Wy1.sc; Rx.sc Ry.sc; Ry.sc Rx.sc", "1010", FORBIDDEN),
    "CoRR": ("Wx1; Rx Rx", "10", FORBIDDEN),
    "CoRR2": ("Wx1; Wx2; Rx Rx; Rx Rx", "1221", FORBIDDEN),
    "CoWR": ("Wx1 Rx; Wx2", "2 x=1", FORBIDDEN),
    "CoRW": ("Rx Wx1; Wx2", "2 x=2", FORBIDDEN),
    "CoWW": ("Wx1 Wx2", " x=1", FORBIDDEN),
    "atomic updates": ("Ax1; Ax1", "00", FORBIDDEN),
    "no store within an update": ("Ax1; Wx5", "0 x=1", FORBIDDEN),
    "one exchange wins": ("Cx1; Cx1", "11", FORBIDDEN),
    "a strong exchange succeeds": ("Cx1", "0", FORBIDDEN),
    "a weak exchange may fail": ("Kx1", "0", ALLOWED),
    "a failed exchange is a load": ("Wx1 Wy1; Ry Cx2", "10", ALLOWED),
    "release sequence": ("Wx1 Wy1.rel; Ay1; Ry.acq Rx", "120", FORBIDDEN),
    "broken release sequence": ("Wx1 Wy1.rel; Ry Wy2; Ry.acq Rx", "120", ALLOWED),
    "operators are seq_cst": ("=x1 *y; +y *x", "000", FORBIDDEN),
    # C11 gave the other verdict on these four, and was mended, as it did not fit ARM or POWER.
    "IRIW+sc fences": ("Wx1; Wy1; Rx F.sc Ry; Ry F.sc Rx", "1010", FORBIDDEN),
    "IRIW+acq+sc": ("Wx1.sc; Wy1.sc; Rx.acq Ry.sc; Ry.acq Rx.sc", "1010", ALLOWED),
    "Z6.U": ("Wx1.sc Wy1.rel; Ay1.sc Ry; Wy3.sc Rx.sc", "130", ALLOWED),
    "release sequence by a store": ("Wx1 Wy1.rel Wy2; Ry.acq Rx", "20", ALLOWED),
    # C11 allows it. It is the one thing that the model does not produce.
    "LB": ("Rx Wy1; Ry Wx1", "11", FORBIDDEN),
    # PostgreSQL's guarantees, and no more. Each thread has its own lock or semaphore.
    "taking a lock": ("Wx1 Lx Ry; Wy1 Ly1 Rx", "00", FORBIDDEN),
    "releasing a lock": ("Lx Wx1 Ux Ry; Ly1 Wy1 Uy Rx", "00", FORBIDDEN),
    "a spinlock": ("Wx1 lx ux Ry; Wy1 ly uy Rx", "00", ALLOWED),
    "a semaphore": ("Wx1 Vx Ry; Vy Wy1 Py Rx", "00", ALLOWED),
    "a hook and the stamps": ("Wx1 H Wy1; Ry H Rx", "10", ALLOWED),
    "a wake-up": ("Wx1 N; S Rx", "0", ALLOWED),
}

RACES = {
    "two plain stores": ("w1; w2", True),
    "two plain loads": ("r; r", False),
    "memset": ("m; r", True),
    "neighbouring bytes": ("b0; b1", False),
    "one byte": ("b1; b1", True),
    "atomic_init": ("ix1; Rx.sc", True),
    "MP": ("w1 Wy1; Ry ?1 r", True),
    "MP+rel": ("w1 Wy1.rel; Ry ?1 r", True),
    "MP+rel+acq": ("w1 Wy1.rel; Ry.acq ?1 r", False),
    "MP+fences": ("w1 F.rel Wy1; Ry ?1 F.acq r", False),
    "a store after the release": ("Wy1.rel w1; Ry.acq ?1 r", True),
    "a load before a relaxed store": ("r Wy1; Ry.acq ?1 w1", True),
    "one of two loads is ordered": ("r; r Wy1.rel; Ry.acq ?1 w1", True),
    "sc fences alone": ("w1 F.sc; F.sc r", True),
    "a lock": ("Lx w1 Ux; Lx1 r Ux", False),
    "a shared lock": ("Lx1 w1 Ux; Lx1 r Ux", True),
    "two locks": ("Lx w1 Ux; Ly r Uy", True),
    "a spinlock": ("lx w1 ux; lx w2 ux", False),
    "a semaphore": ("w1 Vx; Px r", False),
    "a wake-up": ("w1 N; S r", True),
}


@pytest.fixture(scope="module", params=["gcc", "clang"])
def litmus(request, tmp_path_factory):
    """Runs a program, and gives its outcomes and its damage."""
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    folder = tmp_path_factory.mktemp("litmus")
    shutil.copytree(ROOT / "c_reference/runtime", folder / "runtime")
    shutil.copy(ROOT / "c_reference/Makefile", folder)
    (folder / "litmus").mkdir()
    shutil.copy(Path(__file__).with_name("litmus.c"), folder / "litmus/driver.c")
    subprocess.run(
        ["make", "-s", f"CC={request.param}", "CFLAGS=-Werror", "explorers"], cwd=folder, check=True
    )

    def run(program, how=("--exhaustive", "--rounds", "1000000")):
        command, environment = [folder / "build/litmus-explore", *how], os.environ | {"LITMUS": program}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
        damage = re.search(r"^litmus: (.*)", done.stderr, re.M)
        assert damage or '"complete":true' in done.stderr or "--exhaustive" not in how, done.stderr
        return set(re.findall(r"^outcome (.*)", done.stderr, re.M)), damage and damage[1]

    return run


@pytest.mark.parametrize("name", VERDICTS)
def test_the_verdict_is_the_published_one(litmus, name):
    program, outcome, allowed = VERDICTS[name]
    (every, damage), (seeded, _) = litmus(program), litmus(program, ("--rounds", "2000"))
    assert seeded and seeded <= every and not damage
    for outcomes in (every, seeded):
        assert any(each.startswith(outcome) for each in outcomes) == allowed


@pytest.mark.parametrize("name", RACES)
def test_a_race_is_found_and_nothing_else(litmus, name):
    program, races = RACES[name]
    damage = litmus(program)[1]
    assert "data race" in damage if races else not damage


def test_a_plain_store_hides_an_atomic_word_s_history(litmus):
    assert litmus("Wx1 Wx2 ix2 Wy1.rel; Ry.acq ?1 Rx")[0] == {"0 x=2 y=1", "12 x=2 y=1"}


def test_a_store_too_weak_for_wake_all_is_damage(litmus):
    assert "a wake-up can be lost" in litmus("n.rel; S")[1]
    assert not litmus("n.sc; S")[1]


def random_program(dice):
    """Mostly a cycle, with each thread going from one place to the next."""
    orders = {"R": ["", "acq", "sc", "sc"], "W": ["", "rel", "sc", "sc"], "X": ["", "acq", "rel", "ar", "sc"]}
    values, count = iter(range(1, 10)), dice.choice([2, 3, 3])
    places = [dice.choice("xy") if dice.random() < 0.3 else "xyz"[n] for n in range(count)]

    def access(place):
        kind = dice.choice("RRRWWWX")
        return f"{kind}{place}{'' if kind == 'R' else next(values)}.{dice.choice(orders[kind])}"

    def between():
        return dice.choice(["", "", "F.sc", "F.sc", "F.ar", "F.acq", "F.rel", access(dice.choice(places))])

    return "; ".join(f"{access(places[n - 1])} {between()} {access(places[n])}" for n in range(count))


@pytest.mark.parametrize("litmus", ["gcc"], indirect=True)
def test_the_outcomes_are_exactly_those_of_the_axioms(litmus):
    dice = random.Random(1)
    standard = [program for program, *_ in VERDICTS.values() if re.fullmatch(r"([RWXF][\w.]*;? ?)+", program)]
    for program in [*standard, *(random_program(dice) for _ in range(200))]:
        assert litmus(program)[0] == axioms.outcomes(program), program
