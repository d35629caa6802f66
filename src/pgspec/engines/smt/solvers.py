"""Talking to z3 and cvc5."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from pgspec.base.errors import ToolError
from pgspec.base.processes import Child
from pgspec.base.runner import Runner

WORKER = Path(__file__).with_name("worker.py")
# The limits count work and not time, so that a busy machine gives the same verdict.
OPENINGS = {
    "z3": "(reset)(set-option :rlimit 6000000)(set-option :produce-unsat-cores true)",
    "cvc5": "(set-option :rlimit 1000000)(set-option :enum-inst true)"
    "(set-option :inst-max-level 3)(set-logic UFLIA)",
}
# For a first try, which ends soon enough without the limit on depth. That can keep cvc5 from an easy proof.
BRIEF_OPENINGS = {
    "z3": "(reset)(set-option :rlimit 600000)(set-option :produce-unsat-cores true)",
    "cvc5": "(set-option :rlimit 100000)(set-option :enum-inst true)(set-logic UFLIA)",
}


class TimedOut(Exception):
    pass


@cache
def versions() -> str:
    cvc5 = f"cvc5 {version('cvc5')}" if find_spec("cvc5") else "no cvc5"
    return f"z3 {version('z3-solver')} and {cvc5}"


class Solver:
    def __init__(self, runner: Runner, name: str, stack: ExitStack) -> None:
        self.runner, self.name, self.stack = runner, name, stack
        self.child = self._start()

    def _start(self) -> Child:
        command = [sys.executable, "-P", str(WORKER), self.name]
        return self.stack.enter_context(
            self.runner.processes.started(command, WORKER.parent, subprocess.PIPE)
        )

    def run(self, commands: str) -> str:
        if self.child.timed_out:
            self.child = self._start()
        assert self.child.process.stdin
        with self.child.limited_to(self.runner.timeout):
            with (
                suppress(BrokenPipeError),
                open(self.child.process.stdin.fileno(), "w", closefd=False) as pipe,
            ):
                print(json.dumps(commands), file=pipe)
            said = next(self.child.lines, "")
        if said.startswith('"') and "(error" not in said:
            return str(json.loads(said)).strip()
        self.runner.processes.raise_if_stopped()
        if self.child.timed_out:
            raise TimedOut
        self.child.kill()
        raise ToolError(f"{self.name} failed: {' '.join([said, *self.child.lines])[-500:]}")

    def check(self, script: str, briefly: bool = False) -> str:
        """It is "unsat", "sat" or "unknown"."""
        answer = self.run(f"{(BRIEF_OPENINGS if briefly else OPENINGS)[self.name]}\n{script}(check-sat)")
        return answer if answer in ("sat", "unsat") else "unknown"

    def premises_used(self) -> set[int]:
        """Their numbers, in the script that z3 has just refuted."""
        return set(map(int, re.findall(r"\d+", self.run("(get-unsat-core)"))))

    def evaluate(self, terms: Sequence[str]) -> list[str]:
        """In the model that z3 has just found."""
        return self.run("".join(f"(eval {term} :completion true)" for term in terms)).split("\n")


@contextmanager
def solvers(runner: Runner) -> Iterator[list[Solver]]:
    """z3 is the first."""
    with ExitStack() as stack:
        yield [Solver(runner, name, stack) for name in OPENINGS]
