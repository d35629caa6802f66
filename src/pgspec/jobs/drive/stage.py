"""A scratch server with a backend for each process, and one more that looks at shared memory."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from string import Template

from pgspec.base.errors import InputError, ToolError
from pgspec.base.files import shown
from pgspec.base.runner import Runner
from pgspec.engines.c.building import compiler_command
from pgspec.engines.postgres.debugger import Debugger, debugger, find_gdb
from pgspec.engines.postgres.extension import LIBRARY, as_query, build_extension
from pgspec.engines.postgres.installation import Installation
from pgspec.engines.postgres.server import scratch_server
from pgspec.engines.postgres.session import Session
from pgspec.jobs.drive.backend import IDLE, Backend, Move
from pgspec.project.server_binding import ServerBinding
from pgspec.tla.values import Value

Memory = dict[str, tuple[int, ...]]

# Nothing but our backends may stir.
SETTINGS: dict[str, Value] = {
    "shared_preload_libraries": f"../{LIBRARY}",
    "autovacuum": False,
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "max_logical_replication_workers": 0,
    "bgwriter_delay": "10s",
    "bgwriter_lru_maxpages": 0,
    "checkpoint_timeout": "1d",
    "restart_after_crash": False,
    "jit": False,
}
BGWRITER = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'background writer'"


class Stage:
    def __init__(self, binding: ServerBinding, observer: Session) -> None:
        self._binding, self.observer = binding, observer
        self.backends: dict[int, Backend] = {}
        self.moves: list[Move] = []  # Since the last reset
        self._words: dict[str, list[str]] = {}
        self._holders: dict[tuple[str, int], int] = {}

    def call(self, call: str) -> str:
        return self.observer.ask(as_query(call))

    def begin(self, process: int, query: str) -> None:
        """$answer2 in it is the last answer that process 2 got."""
        answers = {f"answer{number}": backend.answer for number, backend in self.backends.items()}
        self.backends[process].begin(Template(query).safe_substitute(answers))
        self.moves.append(Move("query", (process, query)))

    def words(self, field: str) -> list[str]:
        """As gdb's expressions. Shared memory is at the same address in every backend."""
        if field not in self._words:
            self._words[field] = self.call(f"words {field}").split()
        if not self._words[field]:
            raise InputError(f"Describe has no field {field}", shown(self._binding.extension))
        return self._words[field]

    def memory(self, mover: int) -> Memory:
        """A lock does not say who holds it, but only one process has moved since the last look."""
        memory, holders = {}, {}
        for field, *texts in map(str.split, self.call("describe").split(";")[1:]):
            values = []
            for index, text in enumerate(texts):
                if text == "held":
                    holders[field, index] = self._holders.get((field, index), mover)
                values.append(holders[field, index] if text == "held" else int(text))
            memory[field] = tuple(values)
        self._holders = holders
        return memory

    def restore(self, memory: Mapping[str, tuple[int, ...]]) -> None:
        call = " ".join(["restore", *(f"{field}= {' '.join(map(str, memory[field]))}" for field in memory)])
        self.call(call)
        self.moves.append(Move("extension", (call,)))

    def drain(self) -> None:
        """Lets every call end, in any order."""
        busy = [backend for backend in self.backends.values() if backend.in_call]
        for backend in busy:
            backend.let_go()
        for backend in busy:
            backend.await_end()
        self.moves.append(Move("drain", tuple(backend.process for backend in busy)))


def _require_watchpoints(session: Session, gdb: Debugger, word: str) -> None:
    """Some virtual machines take one, and never report it."""
    cure = "That takes a CPU's debug registers, which an emulator or a virtual machine may lack"
    session.send(as_query("touch"))
    try:
        gdb.resume([trap := f"awatch {word}", gdb.entry_of(IDLE)])
        works = gdb.wait() == trap
    except ToolError as error:
        raise ToolError(f"cannot set a hardware watchpoint ({error}). {cure}") from None
    if not works:
        raise ToolError(f"hardware watchpoints do not work here. {cure}")
    gdb.resume([gdb.entry_of(IDLE)])
    gdb.wait()
    session.answer()


def prepare_extension(
    runner: Runner, installation: Installation, binding: ServerBinding, source: str
) -> bytes:
    if sys.platform != "linux":
        raise ToolError("a server can be driven only on Linux")
    find_gdb()
    return build_extension(runner, compiler_command(), installation, binding.extension, source)


@contextmanager
def set_stage(
    runner: Runner, installation: Installation, binding: ServerBinding, library: bytes, processes: int
) -> Iterator[Stage]:
    with ExitStack() as ending:
        server = ending.enter_context(
            scratch_server(installation, SETTINGS | binding.settings, files={LIBRARY: library})
        )
        sessions = [ending.enter_context(closing(Session(server))) for _ in range(processes + 1)]
        sessions.sort(key=lambda session: int(session.ask(as_query("place"))))  # As a scan meets them
        stage = Stage(binding, sessions[0])
        for statement in binding.setup:
            stage.observer.ask(statement)
        bgwriter = int(stage.observer.ask(BGWRITER))
        for process, session in enumerate(sessions):
            session.ask(as_query(f"join {process} {os.getpid()}"))
            if process and binding.session:
                session.ask(binding.session)
        if binding.pause_bgwriter:
            ending.enter_context(debugger(runner, bgwriter))
        for process, session in enumerate(sessions[1:], 1):
            gdb = ending.enter_context(debugger(runner, session.pid))
            _require_watchpoints(session, gdb, stage.call("touch"))
            stage.backends[process] = Backend(
                process, session, gdb, partial(stage.call, f"sleep {process}"), stage.moves
            )
        yield stage
