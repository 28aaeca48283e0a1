"""Tournaments with results drawn at random, for tests and benchmarks of the pairing."""

from games.tournaments.pairing import Contender, pair_round
from games.tournaments.points import WIN, count_points


def simulate(players, seats, rounds, chance):
    """Each round's field, by id, and the tables that it was given."""
    field = {number: Contender(number) for number in range(players)}
    for rounds_after in reversed(range(rounds)):
        tables = pair_round(list(field.values()), seats, chance, rounds_after)
        yield field, tables
        field = dict(pair for table in tables for pair in _play(field, table, chance))


def _play(field, table, chance):
    ranks = chance.sample(range(len(table)), len(table))
    for seat, number in enumerate(table):
        was = field[number]
        if len(table) == 1:
            yield number, was._replace(points=was.points + WIN, byes=was.byes + 1)
        else:
            met = (*was.met, *(other for other in table if other != number))
            points = was.points + count_points(ranks[seat], ranks)
            yield number, Contender(number, points, met, was.byes, (*was.seats, (seat, len(table))))
