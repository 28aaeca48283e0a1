"""One seat's position between turns, as the whole numbers that the network is given."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import ceil

from engine.bots.progress import find_paying_hexes
from engine.hexes import (
    EDGE,
    NEIGHBOURS,
    NOWHERE,
    ROWS,
    SECTORS,
    TWO_AWAY_IN_LINE,
    Hexes,
    around,
    extend_lines,
    split_areas,
    unpack,
)
from engine.names import GOAL_CARDS, LAND, MOVING_TILES, Goal, Terrain, Tile
from engine.sections import SECTIONS
from engine.state import BUILDS_PER_TURN, Position
from engine.tiles import count_left

# The score sheet's lines. The castles' numbers also describe all that concerns no one goal card.
LINES = (Goal.CASTLES, *GOAL_CARDS)
_TILES = tuple(SECTIONS)

Numbers = list[int]


class Prospects:
    """What a seat has, and where each card or tile would let it settle next."""

    def __init__(self, position: Position, seat: int, first_seat: int) -> None:
        """`position.seat` has just played."""
        self.position, self.seat, self.first_seat = position, seat, first_seat
        self.board, self.own = position.board, position.settlements[seat]
        self.rivals = position.settlements[:seat] + position.settlements[seat + 1 :]
        self.adjacent, self.land = around(self.own), self.board.land & position.free
        held, homes = position.tiles[seat].held, self.board.locations_of
        self.held = {tile: (held & hexes).bit_count() for tile, hexes in homes.items()}
        self.grounds = [self.board.hexes_of[terrain] & position.free for terrain in LAND]
        # For each card: where its first build can go, and where all three can.
        self.firsts = [ground & self.adjacent or ground for ground in self.grounds]
        self.reaches = list(map(_spread, self.firsts, self.grounds))
        self.by_tiles = self._list_tile_targets()

    def describe(self, line: Goal) -> Numbers:
        """The first number is the line's gold so far."""
        gold, _ = self.board.rules.scorers[line](self.board, self.own, self.rivals)
        return [gold, 1, *_DESCRIBERS[line](self, line)]

    def access(self, wanted: Hexes) -> Numbers:
        """How many cards get there at once, and in a turn; how many builds do; how many tiles."""
        counts = [(reach & wanted).bit_count() for reach in self.reaches]
        return [
            len([first for first in self.firsts if first & wanted]),
            len(counts) - counts.count(0),
            sum([count if count < BUILDS_PER_TURN else BUILDS_PER_TURN for count in counts]),
            len([targets for targets in self.by_tiles if targets & wanted]),
        ]

    @cached_property
    def areas(self) -> list[Hexes]:
        return sorted(split_areas(self.own), key=int.bit_count, reverse=True)

    def _list_tile_targets(self) -> list[Hexes]:
        found = []
        for tile, count in self.held.items():
            if count:
                found += [self._find_tile_targets(tile)] * count
        return found

    def _find_tile_targets(self, tile: Tile) -> Hexes:
        if tile is Tile.PADDOCK:
            jumps = NOWHERE
            for origin in unpack(self.own):
                jumps |= TWO_AWAY_IN_LINE[origin]
            return jumps & self.land
        if tile is Tile.TAVERN:
            return extend_lines(self.own) & self.land
        terrain = _GROUNDS.get(tile)
        ground = self.board.hexes_of[terrain] & self.position.free if terrain else self.land
        ground &= EDGE if tile is Tile.TOWER else ground
        return ground & self.adjacent or ground


_GROUNDS = {Tile.FARM: Terrain.GRASS, Tile.OASIS: Terrain.DESERT, Tile.HARBOR: Terrain.WATER}


def _spread(start: Hexes, ground: Hexes) -> Hexes:
    reach = start | around(start) & ground
    return reach | around(reach) & ground


def _describe_whole(seat: Prospects, line: Goal) -> Numbers:
    position, board = seat.position, seat.board
    turns, timing = _describe_timing(seat)
    untouched = [not ground & seat.adjacent for ground in seat.grounds]
    sizes = [reach.bit_count() for reach in seat.reaches]
    untried = unpack(board.locations & ~position.tiles[seat.seat].ever_taken)
    offers, beside_offers = dict.fromkeys(_TILES, 0), NOWHERE
    for home in untried:
        if count_left(position, home):
            beside_offers |= (beside := NEIGHBOURS[home])
            offers[board.tile_at(home)] += len([r for r in seat.reaches if r & beside])
    held = [seat.held.get(tile, 0) for tile in _TILES]
    castles = board.hexes_of[Terrain.CASTLE] & ~seat.adjacent
    jumps = len([targets for targets in seat.by_tiles if targets & ~seat.adjacent])
    return [
        *timing,
        *held,
        *(turns if count else 0 for count in held),
        *(turns * count for count in offers.values()),
        *seat.access(beside_offers),
        *(sum(untouched), turns * sum(untouched), jumps, len(list(filter(None, seat.by_tiles)))),
        *(sum(size <= most for size in sizes) for most in (1, 2, 3, 6)),
        castles.bit_count(),
        *seat.access(around(castles)),
        (around(seat.adjacent & seat.land) & castles).bit_count(),
    ]


def _describe_timing(seat: Prospects) -> tuple[int, Numbers]:
    """The turns that the seat has left if all build as fast as they can, and what that rests on."""
    position, seats = seat.position, range(len(seat.position.settlements))
    homes = position.board.locations_of.items()
    builders = sum(hexes for tile, hexes in homes if tile not in MOVING_TILES)
    paces = [BUILDS_PER_TURN + (tiles.held & builders).bit_count() for tiles in position.tiles]
    places = [(number - seat.first_seat) % len(seats) for number in seats]
    is_due = [place > places[position.seat] for place in places]
    lasts = [position.count_supply(number) / paces[number] for number in seats]
    turns = max(min(ceil(lasts[n]) - is_due[n] for n in seats), 0) + is_due[seat.seat]
    own, supply = lasts.pop(seat.seat), position.count_supply(seat.seat)
    builds = min(supply, turns * paces[seat.seat])
    timing = [
        turns,
        min(turns, 1),
        min(turns, 3),
        supply,
        builds,
        int(4 * own),
        int(4 * min(lasts)),
    ]
    return turns, [*timing, is_due[seat.seat], places[seat.seat] == seats[-1]]


def _describe_paying(seat: Prospects, line: Goal) -> Numbers:
    paying = find_paying_hexes(seat.board, line)
    free = paying & seat.land
    near = around(seat.adjacent & seat.land) & free
    sizes = [(seat.own & ~paying).bit_count(), free.bit_count() // 4, min(near.bit_count(), 20)]
    return [*sizes, *seat.access(free), *seat.access(free & around(free))]


def _describe_merchants(seat: Prospects, line: Goal) -> Numbers:
    """For areas at one town and at several: how many are each number of builds from another."""
    towns, gaps = seat.board.towns, [[0] * 5, [0] * 5]
    prizes = [0] * len(LAND)
    for area in seat.areas:
        reach = beside = around(area)
        if touched := reach & towns:
            is_linked, wanted = touched.bit_count() > 1, around(towns ^ touched)
            gap = 0
            while gap < 4 and not reach & seat.land & wanted:
                reach, gap = reach | around(reach & seat.land), gap + 1
            gaps[is_linked][gap] += 1
            for index, ground in enumerate(seat.grounds if gap < BUILDS_PER_TURN else ()):
                if _spread(beside & ground, ground) & wanted:
                    prizes[index] = max(prizes[index], 2 - is_linked)
    return [*gaps[0], *gaps[1], sum(prizes), *seat.access(around(towns & ~seat.adjacent))]


def _describe_discoverers(seat: Prospects, line: Goal) -> Numbers:
    return seat.access(sum([row for row in ROWS if not row & seat.own]))


def _describe_knights(seat: Prospects, line: Goal) -> Numbers:
    rows = [((row & seat.own).bit_count(), (row & seat.land).bit_count(), row) for row in ROWS]
    rows.sort(key=lambda row: -3 * row[0] - row[1])
    return [n for count, room, row in rows[:2] for n in (count, room, *seat.access(row))]


def _describe_hermits(seat: Prospects, line: Goal) -> Numbers:
    sizes = [area.bit_count() for area in seat.areas]
    return [sizes.count(1), sum(sizes) - len(sizes), *seat.access(~seat.adjacent)]


def _describe_largest(seat: Prospects, line: Goal) -> Numbers:
    largest, second, *_ = *seat.areas, NOWHERE, NOWHERE
    size, beside = largest.bit_count(), around(largest) & seat.land
    steps = [around(beside), around(around(beside) & seat.land)]
    joinable = [sum([a.bit_count() for a in seat.areas[1:] if a & step]) for step in steps]
    numbers = [size, second.bit_count(), *joinable, *seat.access(beside)]
    if line is Goal.SOVEREIGNS:
        areas = [area for rival in seat.rivals for area in split_areas(rival)]
        lead = size - max(map(int.bit_count, areas), default=0)
        numbers += [_clip(lead, 3), _clip(lead, 10)]
    return numbers


def _describe_farmers(seat: Prospects, line: Goal) -> Numbers:
    counts = sorted(((seat.own & sector).bit_count(), sector) for sector in SECTORS)
    return [
        *(count for count, _ in counts),
        *(min(count, 1) for count, _ in counts[:3]),
        *seat.access(counts[0][1]),
        *seat.access(counts[1][1]),
    ]


def _describe_lords(seat: Prospects, line: Goal) -> Numbers:
    leads = sorted(
        ((seat.own & s).bit_count() - max([(rival & s).bit_count() for rival in seat.rivals]), s)
        for s in SECTORS
    )
    return [
        *(_clip(lead, 9) for lead, _ in leads),
        *(sum([_clip(lead, most) for lead, _ in leads]) for most in (1, 3, 5)),
        len([sector for sector in SECTORS if sector & seat.own]),
        *seat.access(min(leads, key=lambda pair: abs(pair[0] + 1))[1]),
        *seat.access(sum([sector for lead, sector in leads if -5 <= lead <= 2])),
    ]


def _clip(number: int, most: int) -> int:
    return max(-most, min(number, most))


_DESCRIBERS: dict[Goal, Callable[[Prospects, Goal], Sequence[int]]] = {
    Goal.CASTLES: _describe_whole,
    Goal.FISHERMEN: _describe_paying,
    Goal.MINERS: _describe_paying,
    Goal.WORKERS: _describe_paying,
    Goal.MERCHANTS: _describe_merchants,
    Goal.DISCOVERERS: _describe_discoverers,
    Goal.KNIGHTS: _describe_knights,
    Goal.HERMITS: _describe_hermits,
    Goal.CITIZENS: _describe_largest,
    Goal.FARMERS: _describe_farmers,
    Goal.LORDS: _describe_lords,
    Goal.SOVEREIGNS: _describe_largest,
}
