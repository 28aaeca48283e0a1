"""Races that PostgreSQL's row locks decide."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction

from tests.support.client import wait_for

needs_row_locks = pytest.mark.skipif(
    connection.vendor != "postgresql", reason="SQLite runs one transaction at a time"
)


def race(first, second):
    """Run `first` in a transaction, and start `second` while that transaction is still open.

    The transaction commits once `second` is blocked by a lock or has ended. Returns what `first`
    returned.
    """
    has_run, may_commit = Event(), Event()

    def run_first():
        with transaction.atomic():
            result = first()
            has_run.set()
            may_commit.wait(60)
        connection.close()
        return result

    def run_second():
        second()
        connection.close()

    with ThreadPoolExecutor() as threads:
        holding = threads.submit(run_first)
        has_run.wait(60)
        waiting = threads.submit(run_second)
        wait_for(lambda: waiting.done() or _is_someone_blocked())
        may_commit.set()

    waiting.result()
    return holding.result()


def _is_someone_blocked():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)"
            " WHERE NOT granted AND datname = current_database()"
        )
        return cursor.fetchone()
