"""The arithmetic of a clock that pauses. Pauses may overlap, and no second counts twice."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple


class Span(NamedTuple):
    began_at: datetime
    # None while nobody knows when it will end.
    ended_at: datetime | None


def find_end(start: datetime, length: timedelta, pauses: Iterable[Span]) -> datetime | None:
    """When the clock will have run for `length`. None if a pause with no end comes first."""
    end, counted_up_to = start + length, start
    for began_at, ended_at in _sort(pauses):
        if began_at >= end:
            break
        if ended_at is None:
            return None
        if ended_at > counted_up_to:
            end += ended_at - max(began_at, counted_up_to)
            counted_up_to = ended_at
    return end


def count_seconds(start: datetime, end: datetime, pauses: Iterable[Span]) -> float:
    """How long the clock ran between two times."""
    ran, counted_up_to = timedelta(0), start
    for began_at, ended_at in [*_sort(pauses), Span(end, None)]:
        ran += max(min(began_at, end) - counted_up_to, timedelta(0))
        counted_up_to = max(counted_up_to, ended_at or end)
    return ran.total_seconds()


def _sort(pauses: Iterable[Span]) -> list[Span]:
    return sorted(pauses, key=lambda pause: pause.began_at)
