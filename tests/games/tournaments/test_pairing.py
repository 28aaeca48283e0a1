from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from games.tournaments.pairing import Contender, pair_round
from games.tournaments.points import count_points
from tests.games.tournaments.simulation import simulate

pytestmark = pytest.mark.ignores_database_url
each_size = pytest.mark.parametrize("seats", [2, 3, 4])


def is_fresh(field, table):
    """Whether nobody at it has met before, or for a bye, had one."""
    if len(table) == 1:
        return not field[table[0]].byes
    return all(other not in field[one].met for one, other in combinations(table, 2))


def could_be_fresh(field, players, sizes):
    """By trying every way."""
    if not players:
        return True
    first, *rest = players
    return any(
        is_fresh(field, (first, *mates))
        and could_be_fresh(field, [p for p in rest if p not in mates], sizes - Counter([size]))
        for size in sizes
        for mates in combinations(rest, size - 1)
    )


@pytest.mark.slow
@each_size
def test_every_field_is_seated_once_at_fitting_tables_without_needless_repeats(seats):
    for players in range(2, 65):
        for field, tables in simulate(players, seats, 4, Random(players)):
            sizes = Counter(map(len, tables))

            assert sorted(number for table in tables for number in table) == list(range(players))
            assert len(tables) == -(-players // seats)
            assert max(sizes) <= seats
            assert max(sizes) - min(sizes) <= 1
            assert sizes[1] == (players % 2 if seats == 2 else 0)
            if not all(is_fresh(field, table) for table in tables):
                assert not could_be_fresh(field, list(field), sizes), (players, field)


@each_size
def test_a_large_field_has_no_repeats_in_many_rounds(seats):
    for field, tables in simulate(261, seats, 8, Random(1)):
        assert sum(map(len, tables)) == 261
        assert all(is_fresh(field, table) for table in tables)


@each_size
def test_like_scores_meet(seats):
    *_, (field, tables) = simulate(64, seats, 4, Random(2))

    def measure_gap(groups):
        pairs = (pair for group in groups for pair in combinations(group, 2))
        return fmean(abs(field[one].points - field[other].points) for one, other in pairs)

    assert measure_gap(tables) < measure_gap([field]) / 4


@each_size
def test_starting_seats_even_out(seats):
    for players in (12, 33, 60):
        *_, (field, _) = simulate(players, seats, 2 * seats + 1, Random(players))
        starts = [sum(seat == 0 for seat, _ in each.seats) for each in field.values()]

        assert max(starts) <= 3
        assert min(starts) >= 1


def test_the_bye_goes_to_the_lowest_who_has_had_none():
    field = [
        Contender(0, 24),
        Contender(1, 24),
        Contender(2, 24),
        Contender(3, 12),
        Contender(4, 0, byes=1),
    ]

    assert pair_round(field, 2, Random(0))[-1] == [3]


@pytest.mark.parametrize("seed", range(5))
def test_a_block_parts_equals_but_picks_nobody_a_weaker_opponent(seed):
    def pair(*points):
        field = [Contender(n, points[n], avoided=frozenset({n ^ 1})) for n in range(4)]
        return sorted(map(sorted, pair_round(field, 2, Random(seed))))

    assert [0, 1] not in pair(0, 0, 0, 0)
    assert pair(12, 12, 6, 6) == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    ("ranks", "points"),
    [
        ((1, 2), [12, 0]),
        ((1, 1), [6, 6]),
        ((1, 2, 3), [12, 6, 0]),
        ((1, 1, 3), [9, 9, 0]),
        ((1, 2, 3, 4), [12, 8, 4, 0]),
        ((1, 2, 2, 4), [12, 6, 6, 0]),
    ],
)
def test_points_go_by_rank(ranks, points):
    assert [count_points(rank, ranks) for rank in ranks] == points


@pytest.mark.parametrize(
    ("players", "seats", "rounds", "runs"),
    [(5, 2, 5, 100), (6, 2, 4, 100), (6, 2, 5, 100), (7, 2, 7, 30), (10, 2, 9, 5), (9, 3, 4, 20)],
)
def test_a_small_field_has_no_repeat_that_an_earlier_round_could_avoid(
    players, seats, rounds, runs
):
    for seed in range(runs):
        for field, tables in simulate(players, seats, rounds, Random(seed)):
            assert all(is_fresh(field, table) for table in tables), seed
