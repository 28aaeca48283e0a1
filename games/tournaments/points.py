"""What a place at a table is worth."""

from collections.abc import Sequence

# It divides evenly at every size of table, ties included.
WIN = 12


def count_points(rank: int, ranks: Sequence[int]) -> int:
    """A win's points, times the share of opponents that one has beaten. A tie counts as half."""
    halves = sum((other > rank) + (other >= rank) for other in ranks) - 1
    return WIN * halves // (2 * (len(ranks) - 1))
