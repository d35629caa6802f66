"""A connection to a scratch server, whose query can be left under way."""

import select
from collections.abc import Iterator
from contextlib import contextmanager

from pgspec.base.errors import ToolError
from pgspec.engines.postgres.debugger import PATIENCE
from pgspec.engines.postgres.server import Server


class QueryError(ToolError):
    pass


class Session:
    def __init__(self, server: Server) -> None:
        from psycopg import conninfo, pq

        self._connection = pq.PGconn.connect(conninfo.make_conninfo("", **server.address).encode())
        if self._connection.status != pq.ConnStatus.OK:
            raise ToolError(f"cannot connect to the scratch server: {self._connection.get_error_message()}")
        self.pid = self._connection.backend_pid

    def close(self) -> None:
        self._connection.finish()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        from psycopg import OperationalError

        try:
            yield
        except OperationalError as error:
            raise ToolError(f"the scratch server has gone: {' '.join(str(error).split())}") from None

    def send(self, query: str) -> None:
        with self._connected():
            self._connection.send_query(query.encode())

    def answer(self) -> str:
        """The first value of the last statement that has rows."""
        connection, value, error = self._connection, b"", ""
        with self._connected():
            while True:
                while connection.is_busy():
                    if not select.select([connection.socket], [], [], PATIENCE)[0]:
                        raise ToolError(f"the scratch server has not answered in {PATIENCE} seconds")
                    connection.consume_input()
                if not (result := connection.get_result()):
                    break
                if result.error_message:
                    error = result.get_error_message()
                elif result.ntuples:
                    value = result.get_value(0, 0) or b""
        if error:
            raise QueryError(" ".join(error.split()))
        return value.decode()

    def ask(self, query: str) -> str:
        self.send(query)
        return self.answer()
