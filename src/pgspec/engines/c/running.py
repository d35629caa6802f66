"""Running a mechanism's record, replay and explore programs, and reading how they ended."""

import json
import os
import re
import signal
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pgspec.base.errors import InputError, Status, ToolError
from pgspec.base.runner import Runner
from pgspec.engines.c.places import with_places
from pgspec.project.mechanism import Mechanism, Model
from pgspec.tla.values import Value, format_value

CRASHES = {signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT, signal.SIGTRAP}


@dataclass(frozen=True)
class Exploration:
    recording: str | None  # Of some of its rounds; None if the C crashed
    damage: str | None
    rounds: int = 0
    weak_rounds: int = 0
    complete: bool = False


def c_arguments(constants: dict[str, Value], omit: Iterable[str]) -> list[str]:
    settings = [f"{name}={v if isinstance(v, str) else format_value(v)}" for name, v in constants.items()]
    return settings + [word for safeguard in omit for word in ("--omit", safeguard)]


def _is_whole(output: IO[bytes]) -> bool:
    """Whether it begins and ends as a recording does."""
    output.seek(0)
    start = output.read(100)
    output.seek(max(output.seek(0, os.SEEK_END) - 100, 0))
    last_line = output.read().rstrip().rpartition(b"\n")[2]
    return start.startswith(b'{"pgspec_recording"') and last_line.startswith(b'{"end"')


def _message(mechanism: Mechanism, said: list[str]) -> str | None:
    prefix = f"{mechanism.name}: "
    return next((line.removeprefix(prefix) for line in said if line.startswith(prefix)), None)


def _judge_run(mechanism: Mechanism, status: int | None, said: list[str], whole: bool) -> str | None:
    """The damage, if any. A runner has exit statuses and messages of its own, which are not the C's."""
    message = _message(mechanism, said)
    if status is None:
        raise ToolError("recording timed out")
    if whole and (status == Status.OK or (status == Status.UNEXPECTED and message)):
        return message
    if status == Status.BAD_INPUT and message and "cannot write" not in message:
        raise InputError(message)
    if status == Status.OK:
        raise ToolError("recording failed: the runner's standard output is not just the recording")
    raise ToolError(f"recording failed: {message or ' '.join(said[-3:]) or f'status {status}'}")


def run_recorder(
    runner: Runner, mechanism: Mechanism, command: Sequence[str], output: IO[bytes]
) -> str | None:
    """Returns the first damage that the C's own checks found, if any."""
    said: list[str] = []
    with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch:
        status = runner.processes.run(command, Path(scratch), said.append, runner.timeout, stdout=output)
    return _judge_run(mechanism, status, said, _is_whole(output))


def run_plan(
    runner: Runner, model: Model, command: Sequence[str], plan: Path, folder: Path
) -> list[dict[str, int | str]]:
    """A finding for each path that went wrong, and then the totals."""
    said: list[str] = []
    with plan.open("rb") as lines:
        status = runner.processes.run(command, folder, said.append, runner.timeout, stdin=lines)
    if status == Status.BAD_INPUT:
        raise InputError(f"cannot replay {model.name}: {said[-1]}")
    if status == Status.UNDECIDED and (message := _message(model.mechanism, said)):
        raise ToolError(message)
    if status != 0:
        raise ToolError("timed out" if status is None else f"the C ended with status {status}")
    return [json.loads(line) for line in said if line.startswith("{")]


def run_explorer(
    runner: Runner, mechanism: Mechanism, program: Path, arguments: Sequence[str]
) -> Exploration:
    said: list[str] = []
    with tempfile.TemporaryDirectory(prefix="pgspec-") as scratch, tempfile.TemporaryFile() as output:
        command = [str(program), *arguments]
        status = runner.processes.run(command, Path(scratch), said.append, runner.timeout, stdout=output)
        output.seek(0)
        recording = output.read().decode(errors="replace")
    message = _message(mechanism, said)
    if status is None:
        raise ToolError("timed out")
    if -status in CRASHES:
        return Exploration(None, f"the C crashed: {signal.Signals(-status).name}")
    if status == Status.BAD_INPUT and message and not re.search("cannot write|out of memory", message):
        raise InputError(message)
    if status not in (Status.OK, Status.UNEXPECTED) or not said or not said[-1].startswith('{"rounds"'):
        raise ToolError(message or f"the C ended with status {status}")
    damage = message and with_places(program, message.partition(": ")[2])
    return Exploration(with_places(program, recording), damage, **json.loads(said[-1]))
