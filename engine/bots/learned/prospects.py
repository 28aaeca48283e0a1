"""What a seat has between two turns, and where each card or tile would let it settle next."""

from functools import cached_property
from math import ceil
from typing import TypeAlias

from engine.board import Board
from engine.bots.progress import find_paying_hexes
from engine.hexes import NOWHERE, Hex, Hexes, around, split_areas, two_away_in_line, unpack
from engine.names import LAND, Goal, Terrain, Tile
from engine.state import BUILDS_PER_TURN, Position
from engine.tile_rules import Builds, build_adjacent

Numbers: TypeAlias = list[int]

_FARTHEST = 5


class Deal:
    """All that stays the same throughout one game."""

    def __init__(self, board: Board, goals: tuple[Goal, ...], first_seat: int) -> None:
        self.first_seat = first_seat
        self.lines = (Goal.CASTLES, *goals, *([Goal.TREASURE] if board.nomad_spaces else []))
        self.terrains = [board.hexes_of[terrain] for terrain in LAND]
        self.paying = {goal: find_paying_hexes(board, goal) for goal in goals}
        self.beside_towns = around(board.towns)
        self.pays_once = self.pays_twice = NOWHERE
        for hexes in self.paying.values():
            self.pays_twice |= self.pays_once & hexes
            self.pays_once |= hexes
        homes = board.locations_of.items()
        self.sections = {tile: hexes for tile, hexes in homes if hexes & board.locations}
        self.blocks = (*self.lines, *self.sections)
        rules = board.rules.tiles
        self.builders = sum([hexes for tile, hexes in homes if isinstance(rules.get(tile), Builds)])


class Prospects:
    """`position.seat` has made its last action, and has yet to end its turn."""

    def __init__(self, deal: Deal, position: Position, seat: int) -> None:
        self.deal, self.position, self.seat = deal, position, seat
        self.board, self.free, self.settlements = (
            position.board,
            position.free,
            position.settlements,
        )
        self.own = self.settlements[seat]
        self.rivals = self.settlements[:seat] + self.settlements[seat + 1 :]
        self.adjacent, self.land = around(self.own), self.board.land & self.free
        self.grounds = [terrain & self.free for terrain in deal.terrains]
        # For each card: where its first build can go, and where all three can.
        self.cards = [self.reach(ground) for ground in self.grounds]
        # The land that is at most one build away, at most two, and so on.
        self.rings = [ring := self.adjacent & self.land]
        self.rings += [ring := ring | around(ring) & self.land for _ in range(_FARTHEST - 1)]
        # Each seat's tiles for its next turn. The mover's older nomad tiles are about to expire.
        self.held = [tiles.held for tiles in position.tiles]
        self.held[position.seat] &= self.board.locations | position.tiles[position.seat].new
        self.by_tiles = {home: self._find_targets(home) for home in unpack(self.held[seat])}
        self.turns, self.timing = self._count_turns()

    def reach(self, ground: Hexes) -> tuple[Hexes, Hexes]:
        first = ground & self.adjacent
        return (first, spread(first, ground)) if first else (ground, ground)

    def access(self, wanted: Hexes) -> Numbers:
        """How many cards get there at once, and in a turn; how many builds do; how many tiles."""
        at_once = in_a_turn = builds = tiles = 0
        for first, reach in self.cards:
            if found := reach & wanted:
                count = found.bit_count()
                builds += count if count < BUILDS_PER_TURN else BUILDS_PER_TURN
                in_a_turn += 1
                if first & found:
                    at_once += 1
        for targets in self.by_tiles.values():
            if targets & wanted:
                tiles += 1
        return [at_once, in_a_turn, builds, tiles]

    def measure_nearness(self, wanted: Hexes) -> int:
        """5 if one build gets there, 4 if two do, and so on down to 0."""
        for steps, ring in enumerate(self.rings):
            if ring & wanted:
                return _FARTHEST - steps
        return 0

    @cached_property
    def areas(self) -> list[Hexes]:
        return sorted(split_areas(self.own), key=int.bit_count, reverse=True)

    def _find_targets(self, home: Hex) -> Hexes:
        """Exact for a tile that builds on one terrain, and a quick guess for the others."""
        tile = self.board.tile_of[home]
        rule = self.board.rules.tiles[tile]
        ground = self.land
        if isinstance(rule.ground, Terrain):
            ground = self.board.hexes_of[rule.ground] & self.free
        if isinstance(rule, Builds):
            return rule.find(self, ground)
        if tile is Tile.PADDOCK:
            return two_away_in_line(self.own) & ground
        if tile in (Tile.CARAVAN, Tile.RESETTLEMENT):
            return self.rings[2]
        return build_adjacent(self, ground) if tile in (Tile.BARN, Tile.HARBOR) else NOWHERE

    def _count_turns(self) -> tuple[int, Numbers]:
        """The seat's turns left if all build as fast as they can, and what that rests on."""
        position, seats, first = self.position, len(self.settlements), self.deal.first_seat
        paces, lasts, is_due = [], [], []
        for seat, held in enumerate(self.held):
            builders = held & self.deal.builders
            lasting = (builders & self.board.locations).bit_count()
            donated = BUILDS_PER_TURN * (builders.bit_count() - lasting)
            supply = position.count_supply(seat)
            paces.append(BUILDS_PER_TURN + lasting)
            lasts.append(max(supply - donated, min(supply, 1)) / paces[seat])
            is_due.append((seat - first) % seats > (position.seat - first) % seats)
        rounds = min([ceil(last) - due for last, due in zip(lasts, is_due, strict=True)])
        seat, supply = self.seat, position.count_supply(self.seat)
        turns = (0 if position.last_round else max(rounds, 0)) + is_due[seat]
        own = lasts.pop(seat)
        return turns, [
            *(turns, min(turns, 1), min(turns, 2), min(turns, 3)),
            *(supply, min(supply, turns * paces[seat]), int(4 * own), int(4 * min(lasts))),
            *(is_due[seat], (seat - first) % seats == seats - 1, seat == position.seat, seats - 2),
        ]


def spread(start: Hexes, ground: Hexes) -> Hexes:
    """Where a turn's builds can go, if the first goes to one of these hexes."""
    reach = start | around(start) & ground
    return reach if reach == start else reach | around(reach) & ground
