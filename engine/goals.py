"""What each goal card pays one seat, and which hexes earned it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeAlias

from engine.hexes import NOWHERE, ROWS, SECTORS, Hexes, around, keep_first, split_areas
from engine.names import Goal, Terrain


class Board(Protocol):
    """What a goal card can see of a board."""

    @property
    def hexes_of(self) -> Mapping[Terrain | None, Hexes]: ...
    @property
    def towns(self) -> Hexes: ...


Earned: TypeAlias = tuple[int, Hexes]
Scorer: TypeAlias = Callable[[Board, Hexes, Sequence[Hexes]], Earned]


def score_castles(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """3 for each castle next to an own settlement."""
    return _pay(3, board.hexes_of[Terrain.CASTLE] & around(own))


def score_fishermen(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """1 for each settlement next to water and not on it."""
    water = board.hexes_of[Terrain.WATER]
    return _pay(1, own & around(water) & ~water)


def score_miners(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """1 for each settlement next to a mountain."""
    return _pay(1, own & around(board.hexes_of[Terrain.MOUNTAIN]))


def score_workers(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """1 for each settlement next to a town."""
    return _pay(1, own & around(board.towns))


def score_merchants(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """4 for each town that one area links to another town."""
    linked = NOWHERE
    for area in split_areas(own):
        towns = board.towns & around(area)
        if towns.bit_count() > 1:
            linked |= towns
    return _pay(4, linked)


def score_discoverers(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """1 for each row with a settlement. The row's first settlement stands for it."""
    return _pay(1, sum(keep_first(own & row) for row in ROWS))


def score_knights(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """2 for each settlement in the fullest row."""
    return _pay(2, max([own & row for row in ROWS], key=int.bit_count))


def score_hermits(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """1 for each area. The area's first settlement stands for it."""
    return _pay(1, sum(map(keep_first, split_areas(own))))


def score_citizens(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """1 for every two settlements of the largest area."""
    area = _find_largest_area(own)
    gold = area.bit_count() // 2
    return gold, area if gold else NOWHERE


def score_farmers(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """3 for each settlement in the sector that has fewest."""
    return _pay(3, min([own & sector for sector in SECTORS], key=int.bit_count))


def score_lords(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """In each sector, 12 for the highest count and 6 for the next; zero is a count too."""
    gold, hexes = 0, NOWHERE
    for sector in SECTORS:
        count = (own & sector).bit_count()
        higher = {n for rival in rivals if (n := (rival & sector).bit_count()) > count}
        if len(higher) < 2:
            gold += 6 if higher else 12
            hexes |= own & sector
    return gold, hexes


def score_sovereigns(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """12 for an area that no other on the board exceeds."""
    area = _find_largest_area(own)
    beaten = any(_find_largest_area(rival).bit_count() > area.bit_count() for rival in rivals)
    return (12, area) if area and not beaten else (0, NOWHERE)


def score_miners_off_mountains(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """Miners, where a settlement can stand on a mountain. That one earns nothing."""
    return score_miners(board, own & ~board.hexes_of[Terrain.MOUNTAIN], rivals)


def score_nothing(board: Board, own: Hexes, rivals: Sequence[Hexes]) -> Earned:
    """For what pays during play, and not for the final position."""
    return 0, NOWHERE


SCORERS: dict[Goal, Scorer] = {
    Goal.FISHERMEN: score_fishermen,
    Goal.MINERS: score_miners,
    Goal.WORKERS: score_workers,
    Goal.MERCHANTS: score_merchants,
    Goal.DISCOVERERS: score_discoverers,
    Goal.KNIGHTS: score_knights,
    Goal.HERMITS: score_hermits,
    Goal.CITIZENS: score_citizens,
    Goal.FARMERS: score_farmers,
    Goal.LORDS: score_lords,
    Goal.SOVEREIGNS: score_sovereigns,
    Goal.CASTLES: score_castles,
}


def _pay(gold_each: int, hexes: Hexes) -> Earned:
    return gold_each * hexes.bit_count(), hexes


def _find_largest_area(settlements: Hexes) -> Hexes:
    return max(split_areas(settlements), key=int.bit_count, default=NOWHERE)
