"""Finding and running Apalache."""

import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from pgspec.base.cache import cache_dir
from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import read_text
from pgspec.base.runner import Runner
from pgspec.engines.apalache.ranges import ADVICE, REFUSAL, with_guarded_ranges
from pgspec.engines.java import OFFLINE, Java, find_java

PINNED_VERSION = "0.62.1"
OLDEST_JAVA = 21
INPUT_ERRORS = {75, 120, 255}  # An unsupported expression, a type error, and the rest
# Z3's older arithmetic, with no relevancy filter, is faster on these formulas.
TUNING = "z3.smt.arith.solver=2:z3.smt.relevancy=0"
# A run is short, or spent in Z3, so the optimizing compiler would cost more than it saves.
JAVA_OPTIONS = (
    "-Xmx4g",
    "-Xss16m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    OFFLINE,
)


@dataclass(frozen=True)
class Apalache:
    jar: Path
    java: Java


@dataclass(frozen=True)
class Query:
    """Does `invariant` hold for `length` steps from `init`?"""

    name: str
    modules: dict[str, str]
    root: str
    init: str
    invariant: str
    length: int
    encoding: str
    cuts: tuple[int, ...] = ()  # The numbers of the transitions at which a fresh solver takes over


@dataclass(frozen=True)
class Answer:
    undecided: str | None
    counterexample: str | None  # As ITF
    label: str | None  # Of the part of the invariant that it breaks
    version: str
    seconds: float


def installed_home() -> Path:
    return cache_dir() / f"apalache-{PINNED_VERSION}"


def find_apalache() -> Apalache:
    """Its jar is run directly, as its launcher takes whichever Java is first on PATH."""
    launcher = shutil.which("apalache-mc")
    if home := os.environ.get("APALACHE_HOME"):
        homes, advice = [Path(home)], f"APALACHE_HOME is {home}, which has no lib/apalache.jar"
    else:
        homes = [*([Path(launcher).resolve().parents[1]] if launcher else []), installed_home()]
        advice = "found no Apalache. Run `pgspec install apalache`, put it on PATH, or set APALACHE_HOME"
    for jar in (home / "lib" / "apalache.jar" for home in homes):
        if jar.is_file():
            return Apalache(jar.absolute(), find_java(OLDEST_JAVA))
    raise ToolError(advice)


def _outcome(said: str, status: int | None, counterexample: Path) -> tuple[str | None, str | None]:
    """Why it is undecided, and the counterexample. Status 0 alone can also mean that the solver gave up."""
    outcome = re.search(r"The outcome is: (\w+)", said)
    if status is None:
        return "timed out", None
    if outcome and (outcome[1], status) == ("NoError", 0):
        return None, None
    if outcome and outcome[1] == "Error" and counterexample.is_file():
        return None, read_text(counterexample)
    errors = [
        re.sub(r"\s+E@[\d:.]+$", "", line) for line in said.split("\n") if re.search(r"E@[\d:.]+$", line)
    ]
    if status in INPUT_ERRORS and errors and "OutOfMemory" not in said:
        raise InputError("Apalache: " + "\n".join([*errors[:10], *([ADVICE] if REFUSAL in said else [])]))
    return (
        f"Apalache's outcome is {outcome[1]}" if outcome else f"Apalache stopped with status {status}",
        None,
    )


def transition_filters(cuts: tuple[int, ...]) -> list[str]:
    """Patterns over STEP->TRANSITION that together match everything, however many transitions there are.

    Each has transition 0 too, as Apalache has no verdict on a part in which nothing is enabled.
    """

    def numbers(start: int, end: int) -> str:
        return "|".join(map(str, sorted({0, *range(start, end)})))

    bounded = [f"0->.*|1->({numbers(start, end)})" for start, end in pairwise([0, *cuts])]
    return [*bounded, f"0->.*|1->0|1->(?!({numbers(0, cuts[-1])})$).*"] if cuts else [""]


def ask(runner: Runner, query: Query, log: Callable[[str], object] = len) -> Answer:
    """The solver keeps every transition that it has seen, and a few costly ones slow all that follow."""
    parts = runner.side_by_side(partial(_ask_part, runner, query, log), transition_filters(query.cuts))
    worst = max(parts, key=lambda part: (bool(part.counterexample), bool(part.undecided)))
    return replace(worst, seconds=sum(part.seconds for part in parts))


def _ask_part(runner: Runner, query: Query, log: Callable[[str], object], transitions: str) -> Answer:
    apalache = find_apalache()
    tuning = f"{TUNING}:search.transitionFilter={transitions}" if transitions else TUNING
    command = [
        str(apalache.java.path),
        *JAVA_OPTIONS,
        *os.environ.get("PGSPEC_JAVA_OPTIONS", "").split(),
        *("-Djava.io.tmpdir=tmp", "-Duser.home=tmp", "-jar", str(apalache.jar), "check"),
        *(f"--init={query.init}", f"--inv={query.invariant}", f"--length={query.length}", "--no-deadlock"),
        *(f"--smt-encoding={query.encoding}", f"--tuning-options={tuning}"),
        *("--out-dir=out", "--run-dir=run", f"{query.root}.tla"),
    ]
    lines: list[str] = []

    def listen(line: str) -> None:
        lines.append(line)
        log(f"{line}\n")
        if state := re.match(r"(PASS #\d+: \w+|Step \d+: .*?|State \d+: .*?)\s+I@", line):
            report(state[1])

    with (
        runner.jvm_slots,
        runner.progress.task(query.name) as report,
        tempfile.TemporaryDirectory(prefix="pgspec-") as scratch,
    ):
        folder, began = Path(scratch), time.monotonic()
        (folder / "tmp").mkdir()
        for name, text in with_guarded_ranges(query.modules).items():
            (folder / f"{name}.tla").write_text(text, encoding="utf-8")
        status = runner.processes.run(command, folder, listen, runner.timeout)
        said = "\n".join(lines)
        undecided, counterexample = _outcome(said, status, folder / "run" / "violation.itf.json")
    version = re.search(r"APALACHE version: (\S+)", said)
    label = re.search(r"invariant \d+ \[(\w+).*\] violated", said)
    seconds = time.monotonic() - began
    return Answer(undecided, counterexample, label and label[1], version[1] if version else "", seconds)
