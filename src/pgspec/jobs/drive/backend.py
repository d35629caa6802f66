"""A real backend that stands for one process of the spec, and moves only when it is told to."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pgspec.engines.postgres.debugger import Debugger
from pgspec.engines.postgres.session import Session

IDLE = "pq_startmsgread"  # It has answered, and is about to read the next query.
SLEEP = "PGSemaphoreLock"
SPIN = "perform_spin_delay"


class Move(NamedTuple):
    """Something that was done, in terms that hold for another run of the server too."""

    verb: str  # A function of templates/interleaving.sh
    arguments: tuple[int | str, ...] = ()


class Halted(Exception):
    """It has come to no trap of the caller's."""


class Returned(Halted):
    def __str__(self) -> str:
        return "returns from its call"


class Blocked(Halted):
    def __str__(self) -> str:
        return f"waits for {self.args[0]}"


class Backend:
    def __init__(
        self, process: int, session: Session, gdb: Debugger, awaited: Callable[[], str], moves: list[Move]
    ) -> None:
        """`awaited` says what it would sleep for, if anything."""
        self.process, self.session, self._gdb = process, session, gdb
        self._awaited, self._moves = awaited, moves
        self._idle, self._sleep, self._spin = map(gdb.entry_of, (IDLE, SLEEP, SPIN))
        self._at, self._way_out = self._idle, ""
        self.in_call = False
        self.answer = ""  # Of its last call

    def _did(self, verb: str, *arguments: int | str) -> None:
        self._moves.append(Move(verb, (self.process, *arguments)))

    def begin(self, query: str) -> None:
        self.session.send(query)
        self.in_call = True

    def _run(self, *traps: str) -> str:
        while True:
            if self._at == self._sleep and (awaited := self._awaited()):
                raise Blocked(awaited)
            self._gdb.resume([self._idle, self._sleep, self._spin, *traps])
            self._at = self._gdb.wait()
            if self._at == self._idle:
                self._collect()
                raise Returned
            if self._at in traps:
                return self._at
            if self._at == self._spin:
                raise Blocked("a spinlock")

    def _collect(self) -> None:
        self.in_call, self._way_out = False, ""
        self.answer = self.session.answer()

    def enter(self, function: str) -> None:
        self._run(self._gdb.entry_of(function))
        self._did("enter", function)

    def leave(self, function: str) -> None:
        """If it is blocked in the function, this can be tried again."""
        if not self._way_out:
            self.enter(function)
            self._way_out = self._gdb.return_from_here()
        self._run(self._way_out)
        self._way_out = ""
        self._did("leave")

    def watch(self, kind: str, words: Mapping[str, tuple[str, int]]) -> None:
        """`words` has the field and the place in it of each."""
        hit = self._run(*(f"{kind} {word}" for word in words))
        self._did("watch", kind, *words[hit.partition(" ")[2]])

    def finish(self) -> None:
        try:
            self._run()
        except Returned:
            self._did("finish")

    def let_go(self) -> None:
        """To the end of its call, beside others. `await_end` must follow."""
        self._gdb.resume([self._idle])

    def await_end(self) -> None:
        self._at = self._gdb.wait()
        self._collect()
