"""Paging, by opaque cursors that name the last item seen."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from pydantic import ConfigDict, Field

from games.common.errors import Code, Problem
from games.common.shapes import Input, Output

MAX_PAGE_SIZE = 100
DEFAULT_PAGE_SIZE = 20
MAX_COUNTED = 1000

T = TypeVar("T")
Shown = TypeVar("Shown")
Row = TypeVar("Row", bound=Model)

Limit = Annotated[int, Field(ge=1, le=MAX_PAGE_SIZE)]


class PageQuery(Input):
    cursor: str | None = None
    """The `next` of the page before."""
    limit: Limit = DEFAULT_PAGE_SIZE
    """The most results to give."""


class Page(Output, Generic[T]):
    # Pydantic would search the whole stack for the source of each `Page[…]`, a second in all.
    model_config = ConfigDict(use_attribute_docstrings=False)

    results: list[T]
    next: str | None = Field(description="The cursor of the next page, or null on the last.")


@dataclass(frozen=True)
class Slice(Generic[T]):
    """Part of a list, with a cursor for each item."""

    items: list[T]
    cursors: list[str]
    has_more: bool
    # The whole list's rows, for a caller who asks how many there are.
    select_all: Callable[[], QuerySet[Any] | range]

    def count_all(self) -> int:
        """Counting takes as long as there are rows, so it stops at `MAX_COUNTED`."""
        rows = self.select_all()
        if isinstance(rows, range):
            return min(len(rows), MAX_COUNTED)
        return rows.order_by().values("pk")[:MAX_COUNTED].count()

    def map(self, show: Callable[[T], Shown]) -> "Slice[Shown]":
        return Slice(
            [show(item) for item in self.items], self.cursors, self.has_more, self.select_all
        )

    def emptied(self) -> "Slice[T]":
        """What a request for no items gets."""
        return Slice([], [], bool(self.items), self.select_all)

    def to_page(self) -> Page[T]:
        return Page(results=self.items, next=self.cursors[-1] if self.has_more else None)


def write_cursor(kind: str, *numbers: int) -> str:
    text = ":".join([kind, *map(str, numbers)])
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def read_kind(cursor: str) -> str:
    return _decode(cursor).partition(":")[0]


def read_cursor(cursor: str, kind: str, *bounds: int) -> list[int]:
    """The numbers in a cursor of this kind, each below its bound."""
    if match := re.fullmatch(kind + r":(\d{1,40})" * len(bounds), _decode(cursor)):
        numbers = [int(digits) for digits in match.groups()]
        in_bounds = all(number < bound for number, bound in zip(numbers, bounds, strict=True))
        # The decoder skips what is not base 64, so a damaged cursor could pass for another.
        if in_bounds and write_cursor(kind, *numbers) == cursor:
            return numbers
    detail = "This is not a cursor of this list; send back one that it gave, unchanged."
    raise Problem(Code.INVALID_REQUEST, detail, pointer="/cursor")


def slice_by_pk(rows: QuerySet[Row], query: PageQuery, *, oldest_first: bool = False) -> Slice[Row]:
    """A page of rows, by default newest first."""
    kind, select_all = rows.model.__name__.lower(), rows.all
    if query.cursor is not None:
        [last] = read_cursor(query.cursor, kind, 2**63)
        rows = rows.filter(pk__gt=last) if oldest_first else rows.filter(pk__lt=last)
    found = list(rows.order_by("pk" if oldest_first else "-pk")[: query.limit + 1])
    page = found[: query.limit]
    cursors = [write_cursor(kind, row.pk) for row in page]
    return Slice(page, cursors, len(found) > len(page), select_all)


def _decode(cursor: str) -> str:
    try:
        return base64.urlsafe_b64decode(f"{cursor}==").decode("ascii")
    except ValueError:
        return ""
