"""Telling why the database failed."""

import math
import time

from django.db import connection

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
