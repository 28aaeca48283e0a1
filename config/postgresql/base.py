"""Django's PostgreSQL backend, on our own pool."""

import atexit
from functools import cached_property, partial
from typing import Any, ClassVar

import psycopg
from django.db.backends.base.base import NO_DB_ALIAS
from django.db.backends.postgresql import base

from config.postgresql.pool import Pool


class Connection(psycopg.Connection[Any]):
    @cached_property
    def cursors(self) -> dict[str, psycopg.Cursor[Any]]:
        return {}


class DatabaseWrapper(base.DatabaseWrapper):
    _connection_pools: ClassVar[dict[str, Pool]] = {}

    @property
    def pool(self) -> Any:
        if self.alias == NO_DB_ALIAS:
            return None
        if self.alias not in self._connection_pools:
            connect = partial(self._connect, self.get_connection_params())
            pool = Pool(connect, **self.settings_dict["OPTIONS"]["pool"])
            atexit.register(pool.close)
            # If two threads get here together, both use the first one's.
            self._connection_pools.setdefault(self.alias, pool)
        return self._connection_pools[self.alias]

    def get_cursor_for(self, sql: str) -> Any:
        """A cursor that is kept for this one statement, so leave it open.

        Django's own cursor writes the parameters into the text, which can't then be prepared. A new
        one would also work out again how to convert each parameter and column.
        """
        self.ensure_connection()
        cursors = self.connection.cursors
        if sql not in cursors:
            with self.wrap_database_errors:
                cursors[sql] = psycopg.Cursor(self.connection)
        return self._prepare_cursor(cursors[sql])  # type: ignore[attr-defined]

    def _connect(self, params: dict[str, Any]) -> psycopg.Connection[Any]:
        connection = Connection.connect(**params, autocommit=True)
        self._configure_connection(connection)  # type: ignore[attr-defined]
        return connection

    def _close(self) -> None:
        if self.connection is not None and self.pool:
            self.pool.putconn(self.connection)
            self.connection = None
        elif self.connection is not None:
            self.connection.close()
