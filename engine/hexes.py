"""The geometry of the 20 by 20 board, with sets of hexes held as the bits of one integer.

A hex is numbered `1 + 22 * row + column - row // 2`. Its six neighbours then lie 1, 21 and 22
away in either direction, whatever its row, and the unused numbers between rows keep a shift from
wrapping round the edge. Other modules treat `Hexes` as a set: `&`, `|`, `^` and `bit_count()`.
"""

from collections.abc import Iterable
from typing import TypeAlias

Hex: TypeAlias = int
Hexes: TypeAlias = int

SIZE = 20
SECTION_SIZE = 10
NOWHERE: Hexes = 0

_COLUMNS = "ABCDEFGHIJKLMNOPQRST"
_AXES = (1, 21, 22)


def locate(row: int, column: int) -> Hex:
    """The hex in a row and column, both counted from zero."""
    return 1 + 22 * row + column - row // 2


NAMES: dict[Hex, str] = {
    locate(row, column): f"{_COLUMNS[column]}{row + 1}"
    for row in range(SIZE)
    for column in range(SIZE)
}
BY_NAME: dict[str, Hex] = {name: hex_ for hex_, name in NAMES.items()}

# ONLY[h] is the set that holds h alone.
ONLY: tuple[Hexes, ...] = tuple(1 << number for number in range(max(NAMES) + 1))


def gather(hexes: Iterable[Hex]) -> Hexes:
    gathered = NOWHERE
    for hex_ in hexes:
        gathered |= ONLY[hex_]
    return gathered


def unpack(hexes: Hexes) -> list[Hex]:
    """The members of a set in reading order."""
    members = []
    while hexes:
        last = hexes.bit_length() - 1
        members.append(last)
        hexes ^= ONLY[last]
    members.reverse()
    return members


def name_all(hexes: Hexes) -> list[str]:
    return [NAMES[hex_] for hex_ in unpack(hexes)]


def keep_first(hexes: Hexes) -> Hexes:
    """The set cut down to its first member in reading order."""
    return hexes & -hexes


def _block(rows: range, columns: range) -> Hexes:
    return gather(locate(row, column) for row in rows for column in columns)


_HALVES = (range(SECTION_SIZE), range(SECTION_SIZE, SIZE))

EVERYWHERE = _block(range(SIZE), range(SIZE))
EDGE = EVERYWHERE ^ _block(range(1, SIZE - 1), range(1, SIZE - 1))
ROWS = tuple(_block(range(row, row + 1), range(SIZE)) for row in range(SIZE))
SECTORS = tuple(_block(rows, columns) for rows in _HALVES for columns in _HALVES)
_GAPS = (EVERYWHERE << 1) & ~EVERYWHERE


def around(hexes: Hexes) -> Hexes:
    """All that touches a member. It may reach off the board, so intersect it with real hexes."""
    right = hexes << 1
    pair = hexes | right
    return right | hexes >> 1 | pair << 21 | pair >> 22


def around_two(hexes: Hexes) -> Hexes:
    """All that touches two or more members. It too may reach off the board."""
    once = twice = NOWHERE
    for step in _AXES:
        ahead, behind = hexes << step, hexes >> step
        either = ahead | behind
        twice |= ahead & behind | once & either
        once |= either
    return twice


def around_three(hexes: Hexes) -> Hexes:
    """All that touches three or more members. It too may reach off the board."""
    once = twice = thrice = NOWHERE
    for step in _AXES:
        for beside in (hexes << step, hexes >> step):
            once, twice, thrice = once | beside, twice | once & beside, thrice | twice & beside
    return thrice


def complete_line(pair: Hexes) -> Hexes:
    """What makes a straight, unbroken line of three with these two. It may lie off the board."""
    thirds = NOWHERE
    for step in _AXES:
        second, middle = pair & pair << step, pair << step & pair >> step
        thirds |= second << step | second >> 2 * step | middle
    return thirds


def find_ends(start: Hex, through: Hexes) -> Hexes:
    """The last hex of each straight run from `start` through these hexes."""
    ends = NOWHERE
    for step in (axis * sign for axis in _AXES for sign in (1, -1)):
        end = start
        while end + step > 0 and through >> end + step & 1:
            end += step
        ends |= ONLY[end]
    return ends & ~ONLY[start]


def extend_lines(hexes: Hexes) -> Hexes:
    """What continues a straight line of three or more members. It too may reach off the board."""
    ends = NOWHERE
    for step in _AXES:
        middles = hexes & hexes << step & hexes >> step
        ends |= middles << 2 * step | middles >> 2 * step
    return ends


def find_lines(hexes: Hexes) -> Hexes:
    """The members that are part of a straight line of three or more."""
    lines = NOWHERE
    for step in _AXES:
        middles = hexes & hexes << step & hexes >> step
        lines |= middles | middles << step | middles >> step
    return lines


def two_away_in_line(hexes: Hexes) -> Hexes:
    """All that lies two hexes from a member in a straight line. It may lie off the board."""
    ends = NOWHERE
    for step in _AXES:
        ends |= hexes << 2 * step | hexes >> 2 * step
    return ends


def count_rows(hexes: Hexes) -> int:
    """How many rows have a member."""
    # Adding a full row to a row with a member carries one bit into the gap after it.
    return (hexes + EVERYWHERE & _GAPS).bit_count()


def split_areas(hexes: Hexes) -> list[Hexes]:
    """The groups of members that touch, directly or through each other."""
    areas = []
    while hexes:
        area = frontier = keep_first(hexes)
        while frontier:
            hexes ^= frontier
            frontier = around(frontier) & hexes
            area |= frontier
        areas.append(area)
    return areas


def _jump(start: Hex) -> Hexes:
    steps = [step * sign for step in _AXES for sign in (1, -1)]
    return gather(start + 2 * s for s in steps if start + s in NAMES and start + 2 * s in NAMES)


NEIGHBOURS: dict[Hex, Hexes] = {hex_: around(ONLY[hex_]) for hex_ in NAMES}
TWO_AWAY_IN_LINE: dict[Hex, Hexes] = {hex_: _jump(hex_) for hex_ in NAMES}
