"""A pool of connections that fails at once while the server is away, and recovers at once.

psycopg's own pool connects in the background: a caller sits out a time-out to learn of a refusal,
and the pauses between attempts double, so an outage lasts up to twice as long as the server's.
Here the caller connects. A thread holds one connection at most, so the threads bound their number.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Full, LifoQueue
from typing import Any

from psycopg import Connection, OperationalError
from psycopg.pq import TransactionStatus

# While the server is away one thread tries it, and this is how long the others wait for the news.
NEWS_SECONDS = 0.05


class Pool:
    """Its methods are those that Django calls on psycopg's pool."""

    def __init__(self, connect: Callable[[], Connection[Any]], size: int) -> None:
        self._connect = connect
        self._idle: LifoQueue[Connection[Any]] = LifoQueue(size)
        self._is_closed = False
        self._is_away = False
        self._trying = threading.Lock()

    def open(self) -> None:
        """Connections are made when they are needed."""

    def getconn(self) -> Connection[Any]:
        while connection := self._take_idle():
            if _is_alive(connection):
                return connection
            connection.close()
        if not self._is_away:
            return self._add()
        # A host that is silent takes seconds to fail, which must not hold every thread.
        if not self._trying.acquire(timeout=NEWS_SECONDS):
            raise OperationalError("The server is away, and another thread is trying it.")
        try:
            return self._add()
        finally:
            self._trying.release()

    def putconn(self, connection: Connection[Any]) -> None:
        if not self._is_closed and connection.pgconn.transaction_status == TransactionStatus.IDLE:
            with suppress(Full):
                return self._idle.put_nowait(connection)
        return connection.close()

    def close(self) -> None:
        self._is_closed = True
        while connection := self._take_idle():
            connection.close()

    def _take_idle(self) -> Connection[Any] | None:
        try:
            return self._idle.get_nowait()
        except Empty:
            return None

    def _add(self) -> Connection[Any]:
        try:
            connection = self._connect()
        except OperationalError:
            self._is_away = True
            raise
        self._is_away = False
        return connection


def _is_alive(connection: Connection[Any]) -> bool:
    """Whether the server has not hung up. This reads what has arrived, and sends nothing."""
    try:
        # The first read may get the server's parting message, and only the second the end.
        connection.pgconn.consume_input()
        connection.pgconn.consume_input()
    except OperationalError:
        return False
    return True
