"""Child processes that never outlive the command that started them."""

import io
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from pgspec.base.errors import ToolError

# Unlike Python, Java can open only ASCII paths if the user's locale is C, or is not installed.
LOCALE = {"LC_ALL": "C.UTF-8"} if sys.getfilesystemencoding() == "utf-8" else {}
# Leads a child's process group, and ends it once pgspec has gone, even by SIGKILL.
GUARD = ["/bin/sh", "-c", "read _; kill -KILL 0"]


class _Pipe(io.FileIO):
    """Lets lines gather. To wake for each would cost both sides more than the line does."""

    def readinto(self, buffer: Any, /) -> int:
        count = super().readinto(buffer)
        if 0 < count < len(buffer) // 2:
            time.sleep(0.002)
        return count


def _lines(stream: IO[bytes]) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedReader(_Pipe(stream.fileno(), closefd=False)), "utf-8", "replace")


class Child:
    def __init__(self, process: "subprocess.Popen[bytes]", group: int) -> None:
        self.process, self._group = process, group
        self.timed_out = False
        said = process.stdout or process.stderr
        assert said
        self.lines = (line.rstrip("\n") for line in _lines(said))

    def kill(self) -> None:
        """With its own children, such as a compiler under make."""
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for a group of zombies.
            os.killpg(self._group, signal.SIGKILL)

    @contextmanager
    def limited_to(self, seconds: float | None) -> Iterator[None]:
        def expire() -> None:
            self.timed_out = True
            self.kill()

        timer = threading.Timer(seconds or 0, expire)
        try:
            if seconds:
                timer.start()
            yield
        finally:
            timer.cancel()


class Processes:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: set[Child] = set()
        self._stopped_by: BaseException | None = None

    def stop_all(self, cause: BaseException) -> None:
        """From now on `run` raises `cause`, in every thread."""
        with self._lock:
            self._stopped_by = self._stopped_by or cause
            for child in self._running:
                child.kill()

    def raise_if_stopped(self) -> None:
        if self._stopped_by:
            raise self._stopped_by

    @contextmanager
    def started(
        self,
        command: Sequence[str],
        cwd: Path,
        stdin: IO[bytes] | int | None = None,
        stdout: IO[bytes] | None = None,
    ) -> Iterator[Child]:
        """The child is killed when the block ends. Its `lines` are all output that `stdout` does not get."""
        with ExitStack() as ending:
            with self._lock:
                self.raise_if_stopped()
                guard = ending.enter_context(subprocess.Popen(GUARD, stdin=subprocess.PIPE, process_group=0))
                try:
                    process = subprocess.Popen(
                        command,
                        cwd=cwd,
                        env=os.environ | LOCALE,
                        stdin=stdin or subprocess.DEVNULL,
                        stdout=stdout or subprocess.PIPE,
                        stderr=subprocess.PIPE if stdout else subprocess.STDOUT,
                        process_group=guard.pid,
                    )
                except OSError as error:
                    raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None
                child = Child(ending.enter_context(process), guard.pid)
                self._running.add(child)
            try:
                yield child
            finally:
                with self._lock:
                    child.kill()
                    self._running.discard(child)

    def run(
        self,
        command: Sequence[str],
        cwd: Path,
        on_line: Callable[[str], object],
        timeout: float | None = None,
        stdin: IO[bytes] | int | None = None,
        stdout: IO[bytes] | None = None,
    ) -> int | None:
        """The exit status, or None after a time-out."""
        with self.started(command, cwd, stdin, stdout) as child, child.limited_to(timeout):
            for line in child.lines:
                on_line(line)
            status = child.process.wait()
        self.raise_if_stopped()
        return None if child.timed_out else status
