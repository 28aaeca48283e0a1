"""Django's PostgreSQL backend, with a time limit on every wait.

Each thread keeps one connection for good. There is no pool: it costs CPU on every request, and
psycopg's makes each caller sit out a time-out while the server is away.
"""

import threading
from typing import Any, ClassVar

import psycopg
from django.conf import settings
from django.db.backends.postgresql import base

from config.postgresql.connection import Connection

# While the server is away one thread tries it. The others wait this long for the outcome.
PROBE_WAIT_SECONDS = 0.05


class DatabaseWrapper(base.DatabaseWrapper):
    # PostgreSQL's time-outs by name, in seconds, and how long we wait for any answer. The roles
    # and `migrate` set these. Other commands may take as long as they need.
    timeouts: ClassVar[dict[str, float]] = {}
    wait_seconds: ClassVar[float | None] = None

    _is_away: ClassVar[bool] = False
    _probing: ClassVar[threading.Lock] = threading.Lock()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        if not DatabaseWrapper._is_away:
            return self._connect(conn_params)
        # A silent host takes seconds to fail, which must not hold every thread.
        if not self._probing.acquire(timeout=PROBE_WAIT_SECONDS):
            raise psycopg.OperationalError("The server is away, and another thread is trying it.")
        try:
            return self._connect(conn_params)
        finally:
            self._probing.release()

    def is_usable(self) -> bool:
        """Check the connection without a round trip, since Django asks before each request."""
        return not self.errors_occurred and self.connection.is_sound()

    def set_autocommit(self, autocommit: bool, *args: Any, **kwargs: Any) -> None:
        super().set_autocommit(autocommit, *args, **kwargs)
        if not autocommit and self.connection.is_pooled:
            # A pooler lends each transaction another session, so a session's settings won't do.
            with self.wrap_database_errors:
                self._set_timeouts(self.connection, "SET LOCAL")

    def _connect(self, params: dict[str, Any]) -> Connection:
        self.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
        try:
            connection = Connection.connect(**params, autocommit=True)
            connection.wait_seconds = self.wait_seconds
            # A pooler makes up the process id that it reports on connecting.
            [(pid,)] = connection.execute("SELECT pg_backend_pid()")
            connection.is_pooled = pid != connection.info.backend_pid
            if not connection.is_pooled:
                self._set_timeouts(connection, "SET")
        except psycopg.OperationalError:
            DatabaseWrapper._is_away = True
            raise
        DatabaseWrapper._is_away = False
        if settings.KINGDOM_PREPARE_STATEMENTS and not connection.is_pooled:
            connection.prepare_threshold = 3
        return connection

    def _set_timeouts(self, connection: Connection, command: str) -> None:
        parts = [f"{command} {name} = {round(1000 * s)}" for name, s in self.timeouts.items()]
        if parts:
            connection.execute("; ".join(parts))
