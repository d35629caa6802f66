"""One gdb on one backend. It needs only the symbols that the server exports."""

import os
import re
import select
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from pgspec.base.errors import ToolError
from pgspec.base.processes import Child
from pgspec.base.runner import Runner

PATIENCE = 60  # Seconds, for a step that takes microseconds
OPTIONS = ("--nx", "--quiet", "--readnever")
AGENT = Path(__file__).with_name("probe") / "agent.gdb"
ANSWER = re.compile(rb"\n@(done|fail) (.*)\n")


class Debugger:
    """A trap is "break *ADDRESS", "awatch WORD" for any access, or "watch WORD" for a change."""

    def __init__(self, runner: Runner, child: Child) -> None:
        assert child.process.stdin and child.process.stdout
        self._runner = runner
        self._input, self._output = child.process.stdin.fileno(), child.process.stdout.fileno()
        self._entries: dict[str, str] = {}

    def _send(self, *request: str) -> None:
        with suppress(BrokenPipeError):  # `wait` then says why.
            os.write(self._input, f"{','.join(request)}\n".encode())

    def wait(self) -> str:
        """After `resume`, the trap at which the backend has stopped."""
        said = b""
        while not (answer := ANSWER.search(said)):
            if not select.select([self._output], [], [], PATIENCE)[0]:
                raise ToolError(f"a backend has come to no stop in {PATIENCE} seconds")
            if not (more := os.read(self._output, 2**16)):
                self._runner.processes.raise_if_stopped()
                last = " ".join(said.decode(errors="replace").split())[-200:]
                raise ToolError(f"gdb has ended. It must have Python, as Debian's gdb does. {last}".strip())
            said += more
        if answer[1] == b"fail":
            raise ToolError(f"gdb: {answer[2].decode()}")
        return answer[2].decode()

    def _ask(self, *request: str) -> str:
        self._send(*request)
        return self.wait()

    def attach(self, pid: int) -> None:
        try:
            self._ask("attach", str(pid))
        except ToolError as error:
            cure = ". That takes the permission to use ptrace, as with a container's SYS_PTRACE"
            raise ToolError(
                f"cannot attach to a backend ({error}){cure * ('ptrace' in str(error))}"
            ) from None

    def entry_of(self, function: str) -> str:
        if function not in self._entries:
            self._entries[function] = f"break *{self._ask('entry', function)}"
        return self._entries[function]

    def return_from_here(self) -> str:
        """At the entry of a function."""
        return f"break *{self._ask('caller')}"

    def resume(self, traps: Sequence[str]) -> None:
        self._send("resume", *traps)


def find_gdb() -> str:
    if not (program := shutil.which("gdb")):
        raise ToolError("found no gdb. Install it, as with Debian's gdb")
    return program


@contextmanager
def debugger(runner: Runner, pid: int) -> Iterator[Debugger]:
    """The kernel lets the backend go when gdb ends, as it does even if pgspec is killed."""
    command = [find_gdb(), *OPTIONS, "--batch", f"--command={AGENT}"]
    with runner.processes.started(command, Path("/"), stdin=subprocess.PIPE) as child:
        gdb = Debugger(runner, child)
        gdb.attach(pid)
        yield gdb
