"""The one way in which a worker takes up work.

A row is due once its `due_at` has come. A worker leases it by moving that time ahead, and the work
ends by setting when the row is next due, if ever. If the worker dies, the lease runs out and the
sweep sends the task again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError
from django.db.models import Model, QuerySet
from django.utils import timezone

from games.models.due_work import FAILURES_UNTIL_STUCK, DueWork

LEASE = timedelta(seconds=8)
# Stuck work is still tried now and then, so that deploying a fix is enough to free it.
STUCK_RETRY_AFTER = timedelta(minutes=10)

# A time so far in the past that a row is due at once, even on a machine whose clock is behind.
ANY_TIME = datetime(2000, 1, 1, tzinfo=UTC)

Row = TypeVar("Row", bound=Model)
Counted = TypeVar("Counted", bound=DueWork)


def select_due(rows: QuerySet[Row]) -> QuerySet[Row]:
    return rows.filter(due_at__lte=timezone.now()).order_by("due_at")


def lease(rows: QuerySet[Row], duration: timedelta, most: int) -> list[Row]:
    """Take those of these rows that have been due for longest."""
    while pks := list(select_due(rows).values_list("pk", flat=True)[:most]):
        until, chosen = timezone.now() + duration, rows.filter(pk__in=pks)
        # Another worker may have been quicker.
        if select_due(chosen).update(due_at=until):
            return list(chosen.filter(due_at=until).order_by("pk"))
    return []


@contextmanager
def claim(rows: QuerySet[Counted], duration: timedelta = LEASE) -> Iterator[Counted | None]:
    """Lease one row, if any is due, and count an exception against it."""
    row = next(iter(lease(rows, duration, 1)), None)
    try:
        yield row
    except (OperationalError, InterfaceError):
        # An outage of the database says nothing about the row.
        raise
    except Exception:
        if row:
            note_failure(row, row.failures + 1)
        raise


def release(row: DueWork, due_at: datetime | None = ANY_TIME, **changes: Any) -> None:
    """End a lease after success. Without `due_at`, the row can be taken up again at once."""
    _select(row).filter(due_at=row.due_at).update(due_at=due_at, failures=0, **changes)


def note_failure(row: DueWork, failures: int) -> None:
    if failures < FAILURES_UNTIL_STUCK:
        _select(row).update(failures=failures)
    else:
        # A row that is no longer due at all must stay so.
        pending = _select(row).exclude(due_at=None)
        pending.update(failures=FAILURES_UNTIL_STUCK, due_at=timezone.now() + STUCK_RETRY_AFTER)


def _select(row: DueWork) -> QuerySet[Any]:
    return row._meta.base_manager.filter(pk=row.pk)
