"""Working through any number of rows in bounded pieces."""

from collections.abc import Iterator
from typing import TypeVar

from django.db.models import Model, QuerySet

BATCH = 500

Row = TypeVar("Row", bound=Model)


def read_in_batches(rows: QuerySet[Row], by: str = "pk", size: int = BATCH) -> Iterator[list[Row]]:
    """In the order of a unique column. No cursor stays open, so any thread may read the next."""
    rest = rows = rows.order_by(by)
    while batch := list(rest[:size]):
        rest = rows.filter(**{f"{by}__gt": getattr(batch[-1], by)})
        yield batch
        if len(batch) < size:
            return
