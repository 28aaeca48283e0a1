"""Bringing the database up to date, and telling why it failed."""

import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

# Any number will do, as long as it never changes.
_MIGRATION_LOCK = 0x6B696E67

# What a caller is told, by a short name for the cause.
FAILURES = {
    "unreachable": "The database can't be reached",
    "read_only": "The database is read-only, as it is during a failover",
    "locked": "What this request changes is locked by another that has stalled",
    "deadlock": "This request deadlocked with another, and was rolled back",
    "timeout": "The database took too long",
    "disk_full": "The database's disk is full",
    "too_many_connections": "The database has no connection to spare",
}
# By PostgreSQL's SQLSTATE, or SQLite's name for the error.
_CAUSES = {
    "25006": "read_only",
    "SQLITE_READONLY": "read_only",
    "55P03": "locked",
    "SQLITE_BUSY": "locked",
    "40P01": "deadlock",
    "57014": "timeout",
    "25P03": "timeout",
    "53100": "disk_full",
    "SQLITE_FULL": "disk_full",
    # What SQLite says when a quota is used up, or its index of the WAL can't grow.
    "SQLITE_IOERR_WRITE": "disk_full",
    "SQLITE_IOERR_SHMSIZE": "disk_full",
}
# A refused connection has no SQLSTATE.
_REFUSALS = {"session is read-only": "read_only", "too many clients": "too_many_connections"}


# How long a process takes the disk to be full after a write has found it so.
DISK_FULL_SECONDS = 10
_disk_full_at = -math.inf


def name_failure(error: BaseException) -> str:
    """A key of `FAILURES`, for an `OperationalError` or an `InterfaceError`."""
    cause: BaseException | None = error
    while cause:
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
        if code in _CAUSES:
            return _CAUSES[code]
        cause = cause.__cause__
    return next((name for text, name in _REFUSALS.items() if text in str(error)), "unreachable")


def note_failure(error: BaseException) -> str:
    """Name the failure, and remember a full disk so that `/readyz` can report it."""
    global _disk_full_at
    name = name_failure(error)
    if name == "disk_full":
        _disk_full_at = time.monotonic()
    return name


def is_disk_full() -> bool:
    """A full disk still answers every read, so only the writes that failed can tell."""
    return time.monotonic() - _disk_full_at < DISK_FULL_SECONDS


def is_read_only() -> bool:
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SHOW transaction_read_only")
        return bool(cursor.fetchone() == ("on",))


@contextmanager
def migrated() -> Iterator[None]:
    """Migrate, and keep other processes that would do so waiting until the block ends."""
    embedded = connection.vendor == "sqlite"
    with FileLock(settings.KINGDOM_DATA_DIR / "migrate.lock") if embedded else _lock_postgresql():
        if not is_migrated():
            call_command("migrate", verbosity=0, interactive=False)
        yield


def require_migrated() -> None:
    """The embedded database migrates by itself; when PostgreSQL does is its operator's call."""
    if connection.vendor == "sqlite":
        with migrated():
            return
    if not is_migrated():
        raise CommandError("The database is not up to date; run `kingdom migrate` first.")


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


@contextmanager
def _lock_postgresql() -> Iterator[None]:
    """The lock lasts for a transaction on a second connection, which also works behind a pooler."""
    with (
        closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other,
        other.cursor() as cursor,
    ):
        # A statement that is prepared or has parameters would keep its snapshot until the
        # transaction ends, and CREATE INDEX CONCURRENTLY would wait for that.
        other.connection.prepare_threshold = None
        while True:
            cursor.execute("BEGIN")
            cursor.execute(f"SELECT pg_try_advisory_xact_lock({_MIGRATION_LOCK})")
            if cursor.fetchone() == (True,):
                break
            # Waiting inside a statement would block the other's CREATE INDEX CONCURRENTLY.
            cursor.execute("ROLLBACK")
            time.sleep(0.2)
        yield
