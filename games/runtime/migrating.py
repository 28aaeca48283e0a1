"""Bringing the database up to date."""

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
