"""Choosing a small field's tables so that the rounds after them need no second meeting either.

A meeting is two players at one table, or one player's bye. A round is kept as the set of its
meetings, a bit for each, so two rounds fit into one tournament if they share no bit.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

# Twelve players can be paired in 10,395 ways. With many more ways left, a dead end is far off.
MAX_WAYS = 16_000
# How many rounds the search may compare with another before it gives up.
MAX_STEPS = 3_000_000

Tables = list[list[int]]


def avoid_dead_ends(
    cheapest: Tables, costs: Sequence[Sequence[int]], repeat_cost: int, rounds_after: int
) -> Tables:
    """The cheapest tables of these sizes that leave the most later rounds free of repeats."""
    players = len(costs)

    def list_meetings(tables: Tables) -> list[tuple[int, int]]:
        pairs = [pair for table in tables for pair in combinations(sorted(table), 2)]
        return pairs + [(table[0], table[0]) for table in tables if len(table) == 1]

    def list_ways(left: list[int], sizes: list[int]) -> Iterator[Tables]:
        """Every way to seat these players with no repeat."""
        if not left:
            yield []
            return
        first, *others = left
        strangers = [other for other in others if costs[first][other] < repeat_cost]
        for size in sorted(set(sizes)):
            other_sizes = sizes.copy()
            other_sizes.remove(size)
            for company in combinations(strangers, size - 1):
                table = [first, *company]
                if all(costs[a][b] < repeat_cost for a, b in list_meetings([table])):
                    rest = [other for other in others if other not in company]
                    yield from ([table, *way] for way in list_ways(rest, other_sizes))

    ways = list(islice(list_ways(list(range(players)), list(map(len, cheapest))), MAX_WAYS))
    if not 0 < len(ways) < MAX_WAYS:
        return cheapest
    ways.sort(key=lambda way: sum(costs[a][b] for a, b in list_meetings(way)))
    rounds = [sum(1 << (a * players + b) for a, b in list_meetings(way)) for way in ways]
    search, best = _Search(), ways[0]
    for wanted in range(2, rounds_after + 2):
        first = search.find_first(rounds, wanted)
        if first is None:
            break
        best = ways[first]
    return best


class _Search:
    def __init__(self) -> None:
        self._steps_left = MAX_STEPS

    def find_first(self, rounds: Sequence[int], wanted: int) -> int | None:
        """The first of these rounds that begins a series of `wanted` with no meeting twice."""
        for index, first in enumerate(rounds[: len(rounds) - wanted + 1]):
            if self._steps_left < 0:
                break
            self._steps_left -= len(rounds) - index
            # Earlier candidates can be skipped. If one were part of such a series, it would have
            # been found.
            fitting = [later for later in rounds[index + 1 :] if not later & first]
            if wanted == 1 or self.find_first(fitting, wanted - 1) is not None:
                return index
        return None
