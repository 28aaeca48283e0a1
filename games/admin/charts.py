"""Laying out a chart of figures by day. A template draws it as SVG, and as a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from itertools import count, groupby
from typing import NamedTuple

from games.admin.wording import tell_seconds

# The plot's size. The template leaves room around it for the labels.
WIDTH, HEIGHT = 440, 160
MAX_STEPS, MAX_DATES = 4, 6


class Unit(NamedTuple):
    tell: Callable[[float], str]
    # The distances between grid lines that make round labels, rising.
    list_steps: Callable[[], Iterable[float]]


def _list_round_numbers() -> Iterable[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))


def _list_round_times() -> Iterable[int]:
    yield from (1, 2, 5, 10, 15, 60, 120, 300, 600, 900, 3600, 7200, 10_800, 21_600)
    yield from (days * 86_400 for days in _list_round_numbers())


NUMBER = Unit(lambda number: f"{number:,.0f}", _list_round_numbers)
SHARE = Unit(lambda share: f"{share:.0%}", lambda: (0.05, 0.1, 0.25, *range(1, 100)))
SECONDS = Unit(lambda seconds: tell_seconds(round(seconds)), _list_round_times)


class Mark(NamedTuple):
    x: float
    y: float
    text: str


class Line(NamedTuple):
    name: str
    # A day whose figure is not known breaks the line.
    runs: list[list[Mark]]


class Chart(NamedTuple):
    title: str
    note: str
    lines: list[Line]
    levels: list[Mark]
    dates: list[Mark]
    rows: list[tuple[date, list[str | None]]]

    @property
    def is_empty(self) -> bool:
        return not any(line.runs for line in self.lines)


def lay_out(
    title: str,
    note: str,
    unit: Unit,
    days: Sequence[date],
    series: Mapping[str, Sequence[float | None]],
) -> Chart:
    """`days` are newest first, and each series has a value for each of them."""
    highest = max(value or 0 for values in series.values() for value in values)
    step = next(step for step in unit.list_steps() if step * MAX_STEPS >= highest)
    steps = next(steps for steps in count(1) if steps * step >= highest)

    def mark(days_back: int, value: float, text: str) -> Mark:
        across = 1 - days_back / max(1, len(days) - 1)
        return Mark(round(WIDTH * across, 1), round(HEIGHT * (1 - value / step / steps), 1), text)

    def trace(name: str) -> Line:
        marks = (
            None if value is None else mark(n, value, f"{_name(days[n])}: {unit.tell(value)}")
            for n, value in enumerate(series[name])
        )
        runs = groupby(marks, key=bool)
        return Line(name, [list(filter(None, run)) for is_known, run in runs if is_known])

    cells = ([None if v is None else unit.tell(v) for v in values] for values in series.values())
    every = len(days) // MAX_DATES + 1
    return Chart(
        title,
        note,
        lines=[trace(name) for name in series],
        levels=[mark(0, n * step, unit.tell(n * step)) for n in range(steps + 1)],
        dates=[mark(n, 0, _name(days[n])) for n in range(0, len(days), every)],
        rows=[(day, row) for day, *row in zip(days, *cells, strict=True)],
    )


def _name(day: date) -> str:
    return f"{day.day} {day:%b}"
