from collections.abc import Callable
from typing import TypeVar

from django.db.models import Model, QuerySet

from games.shapes.pages import PageQuery, Slice, read_cursor, write_cursor

Row = TypeVar("Row", bound=Model)
T = TypeVar("T")


def slice_by_pk(rows: QuerySet[Row], query: PageQuery, show: Callable[[Row], T]) -> Slice[T]:
    """A page of rows, newest first."""
    kind = rows.model.__name__.lower()
    if query.cursor is not None:
        rows = rows.filter(pk__lt=read_cursor(query.cursor, kind, 2**63)[0])
    found = list(rows.order_by("-pk")[: query.limit + 1])
    page = found[: query.limit]
    cursors = [write_cursor(kind, row.pk) for row in page]
    return Slice([show(row) for row in page], cursors, has_more=len(found) > len(page))
