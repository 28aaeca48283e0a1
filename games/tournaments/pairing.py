"""Swiss pairing: who shares a table in the next round, and in which seats. It is pure."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import ceil
from random import Random
from typing import NamedTuple

import rustworkx

from games.tournaments.look_ahead import Tables, avoid_dead_ends

# Costs of a table, for each two who share it. A gap of one win costs 1,440.
_GAP = 10
_BLOCK = 300
_SAME_SEAT = 20
_REPEAT = 10**10
# A large field is paired in groups of neighbours in the standings, which keeps the cost linear.
_LEAST_GROUP = 64
# Swaps that may be tried in a group to part players who have met.
_MAX_SWAPS = 2000
# In a field up to this size, one round's tables can force a second meeting in a later round.
_SMALL_FIELD = 20

Costs = Sequence[Sequence[int]]


class Contender(NamedTuple):
    id: int
    points: int = 0
    # Their opponents so far, with repeats.
    met: tuple[int, ...] = ()
    byes: int = 0
    # For each game so far: their seat, and the table's size.
    seats: tuple[tuple[int, int], ...] = ()
    # The players whom a block separates them from. A block weighs less than any gap in points, or a
    # player could block their way to weak opponents.
    avoided: frozenset[int] = frozenset()

    @property
    def lateness(self) -> float:
        """How much later in the order of play they have sat than is their share."""
        return sum(2 * seat / (size - 1) - 1 for seat, size in self.seats)


def pair_round(
    field: Sequence[Contender], seats: int, chance: Random, rounds_after: int = 0
) -> Tables:
    """The ids at each table in playing order, the leaders' first. A table of one is a bye."""
    ranked = sorted(chance.sample(field, len(field)), key=lambda contender: -contender.points)
    tables = []
    for group in _split(ranked, seats):
        costs = _list_costs(group, seats)
        places = _match(costs) if seats == 2 else _spread(costs, seats, chance)
        if len(field) <= _SMALL_FIELD and rounds_after:
            places = avoid_dead_ends(places, costs, _REPEAT, rounds_after)
        tables += [_seat([group[place] for place in table]) for table in sorted(places, key=min)]
    return sorted(tables, key=lambda table: len(table) == 1)


def _split(ranked: list[Contender], seats: int) -> Iterator[list[Contender]]:
    """Split a large field into groups of whole tables.

    By the theorem of Hajnal and Szemerédi, a group of this size can be seated with no repeat.
    """
    most_met = max((len(contender.met) + contender.byes for contender in ranked), default=0)
    size = seats * max(ceil(_LEAST_GROUP / seats), most_met + 1)
    while len(ranked) >= 2 * size:
        yield ranked[:size]
        ranked = ranked[size:]
    yield ranked


def _list_costs(group: Sequence[Contender], seats: int) -> Costs:
    """For each two, the cost of sharing a table. A player's cost with themselves is their bye's."""
    lowest = min((contender.points for contender in group), default=0)
    # In a pair, two who are due the same seat can't both have it.
    due = {each.id: round(each.lateness) if seats == 2 else 0 for each in group}

    def cost(one: Contender, other: Contender) -> int:
        if one is other:
            # A bye is a win, so it weighs more than a gap: it should go to the lowest.
            return _REPEAT * one.byes + 10 * _GAP * (one.points - lowest) ** 2 if seats == 2 else 0
        return (
            _REPEAT * one.met.count(other.id)
            + _GAP * (one.points - other.points) ** 2
            + (_BLOCK if other.id in one.avoided else 0)
            + _SAME_SEAT * max(due[one.id] * due[other.id], 0) ** 3
        )

    return [[cost(one, other) for other in group] for one in group]


def _match(costs: Costs) -> Tables:
    """The cheapest pairs. With an odd number, whoever is matched with nobody has the bye."""
    nobody = len(costs)
    edges = [(a, b, costs[a][b]) for a, b in combinations(range(nobody), 2)]
    if len(costs) % 2:
        edges += [(a, nobody, costs[a][a]) for a in range(nobody)]
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=lambda cost: -cost)
    return [sorted(set(pair) - {nobody}) for pair in pairs]


def _spread(costs: Costs, seats: int, chance: Random) -> Tables:
    """Tables of three or four, by swapping players. No library solves this, and it is NP-hard."""
    players = len(costs)
    count = ceil(players / seats)
    order = iter(range(players))
    sizes = [players // count + (n < players % count) for n in range(count)]
    seating = _Seating(costs, [[next(order) for _ in range(size)] for size in sizes])
    if count > 1:
        seating.part_acquaintances(chance)
        seating.improve()
    return seating.tables


class _Seating:
    def __init__(self, costs: Costs, tables: Tables) -> None:
        self._costs = costs
        self._restore(tables)

    def part_acquaintances(self, chance: Random) -> None:
        """Move players away from earlier opponents, even at a cost, and keep the best seating."""
        players, change = range(len(self._costs)), 0
        best = change, [table.copy() for table in self.tables]
        for _ in range(_MAX_SWAPS):
            stuck = [p for p in players if self._weigh(p, self._table_of[p], p) >= _REPEAT]
            if not stuck:
                return
            one = chance.choice(stuck)
            swaps = self._list_swaps(one)
            # Choose at random, since always taking the best swap would repeat the same seatings.
            step, other = min(swaps) if chance.random() < 0.9 else chance.choice(swaps)
            self._swap(one, other)
            change += step
            if change < best[0]:
                best = change, [table.copy() for table in self.tables]
        self._restore(best[1])

    def improve(self) -> None:
        """Swap for as long as that lowers the cost."""
        is_settled = False
        while not is_settled:
            is_settled = True
            for one in range(len(self._costs)):
                step, other = min(self._list_swaps(one))
                if step < 0:
                    self._swap(one, other)
                    is_settled = False

    def _list_swaps(self, one: int) -> list[tuple[int, int]]:
        """The change of cost for swapping with each player at another table."""
        own, weigh = self._table_of[one], self._weigh
        before = weigh(one, own, one)
        return [
            (weigh(one, table, p) + weigh(p, own, one) - weigh(p, table, p) - before, p)
            for table in self.tables
            if table is not own
            for p in table
        ]

    def _weigh(self, player: int, table: list[int], instead_of: int) -> int:
        costs = self._costs[player]
        return sum(map(costs.__getitem__, table)) - costs[instead_of]

    def _swap(self, one: int, other: int) -> None:
        own, theirs = self._table_of[one], self._table_of[other]
        own[own.index(one)], theirs[theirs.index(other)] = other, one
        self._table_of[one], self._table_of[other] = theirs, own

    def _restore(self, tables: Tables) -> None:
        self.tables = tables
        self._table_of = {player: table for table in tables for player in table}


def _seat(table: Sequence[Contender]) -> list[int]:
    """Order a table. Players get the seat that they have had least often.

    After that, players who have mostly sat late in the order of play sit early.
    """

    def weigh(order: Sequence[Contender]) -> tuple[int, float]:
        had = sum(taken == seat for seat, each in enumerate(order) for taken, _ in each.seats)
        return had, sum(seat * each.lateness for seat, each in enumerate(order))

    return [contender.id for contender in min(permutations(table), key=weigh)]
