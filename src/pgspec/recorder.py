"""Running the C freely, to make a recording."""

import errno
import gzip
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from pgspec.catalogue import Mechanism
from pgspec.engines.c_programs import build, c_arguments, find_command
from pgspec.errors import InputError, Status, ToolError
from pgspec.files import replacing
from pgspec.tla.config import parse_settings
from pgspec.tla.values import Value
from pgspec.workbench import Workbench


def record(
    bench: Workbench,
    mechanism: Mechanism,
    file: Path,
    rounds: int,
    seed: int = 1,
    constants: dict[str, Value] | None = None,
    omit: Sequence[str] = (),
    cc: str | None = None,
    runner: str | None = None,
    delays: bool = True,
) -> str | None:
    """Returns the first damage that the C's own checks found, if any.

    `runner` is a command to put before the program, such as an emulator.
    """
    mechanism.require_safeguards(omit)
    wrapper = [] if runner is None else find_command(runner, "Install it, or give --runner its path")
    program = build(bench, mechanism, "record", cc)
    arguments = ["--rounds", str(rounds), "--seed", str(seed), *c_arguments(constants or {}, omit)]
    arguments += [] if delays else ["--no-delays"]
    said: list[str] = []
    with (
        bench.progress.task(f"record {mechanism.name}"),
        tempfile.TemporaryDirectory(prefix="pgspec-") as scratch,
        replacing(file) as draft,
        tempfile.TemporaryFile() if file.suffix == ".gz" else draft.open("w+b") as output,
    ):
        command = [*wrapper, str(program), *arguments]
        try:
            status = bench.processes.run(command, Path(scratch), said.append, bench.timeout, stdout=output)
        except ToolError as error:
            if wrapper or os.strerror(errno.ENOEXEC) not in str(error):
                raise
            raise ToolError("this machine cannot run what that compiler builds; name a --runner") from None
        damage = _judge_run(mechanism, status, said, _is_whole(output))
        if file.suffix == ".gz":
            output.seek(0)
            with gzip.open(draft, "wb", compresslevel=3) as packed:
                shutil.copyfileobj(output, packed)
    return damage


def _is_whole(output: IO[bytes]) -> bool:
    """Whether it begins and ends as a recording does."""
    output.seek(0)
    start = output.read(100)
    output.seek(max(output.seek(0, os.SEEK_END) - 100, 0))
    last_line = output.read().rstrip().rpartition(b"\n")[2]
    return start.startswith(b'{"pgspec_recording"') and last_line.startswith(b'{"end"')


def _judge_run(mechanism: Mechanism, status: int | None, said: list[str], whole: bool) -> str | None:
    """The damage, if any. A runner has exit statuses and messages of its own, which are not the C's."""
    prefix = f"{mechanism.name}: "
    message = next((line.removeprefix(prefix) for line in said if line.startswith(prefix)), None)
    if status is None:
        raise ToolError("recording timed out")
    if whole and (status == Status.OK or (status == Status.UNEXPECTED and message)):
        return message
    if status == Status.BAD_INPUT and message and "cannot write" not in message:
        raise InputError(message)
    if status == Status.OK:
        raise ToolError("recording failed: the runner's standard output is not just the recording")
    raise ToolError(f"recording failed: {message or ' '.join(said[-3:]) or f'status {status}'}")


def parse_constants(mechanism: Mechanism, settings: dict[str, str], threads: int | None) -> dict[str, Value]:
    """From --set and --threads."""
    if threads is not None:
        if not mechanism.threads_constant:
            raise InputError(f"{mechanism.name} has a fixed number of threads")
        settings = settings | {mechanism.threads_constant: str(threads)}
    return parse_settings(settings, mechanism.c_constants)
