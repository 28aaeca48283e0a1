"""Changing one row under its lock. `docs/architecture.md` gives the order of all locks."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


@contextmanager
def lock_row(model: type[Row], pk: int) -> Iterator[Row]:
    """Begin a transaction, lock the row, and give it as it is now."""
    with transaction.atomic():
        yield QuerySet(model).select_for_update(no_key=True).get(pk=pk)
