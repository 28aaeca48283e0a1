"""What a seat's settlements are worth, in gold: its goals, its tiles and its next cards."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.bots.areas import AREA_GOALS, Areas
from engine.bots.extras import Extras
from engine.bots.outlook import Outlook
from engine.bots.progress import Scene, find_paying_hexes, make_gauge
from engine.bots.weights import Weights
from engine.hexes import (
    EDGE,
    NEIGHBOURS,
    NOWHERE,
    ONLY,
    ROWS,
    Hexes,
    around,
    around_two,
    extend_lines,
    gather,
    unpack,
)
from engine.names import LAND, Goal, Terrain, Tile
from engine.state import BUILDS_PER_TURN, Position
from engine.tiles import count_left

_SPREADING = frozenset({Goal.DISCOVERERS, Goal.HERMITS, Goal.FARMERS, Goal.LORDS})
_GATHERING = frozenset({Goal.CITIZENS, Goal.SOVEREIGNS, Goal.MERCHANTS})
_TILE_FOR = {Terrain.GRASS: Tile.FARM, Terrain.DESERT: Tile.OASIS, Terrain.FLOWER: Tile.GARDEN}
# Gold a turn for a tile that has no weight of its own.
_UNTUNED_TILE = 1.0
_UNTUNED_TILES = {Tile.QUARRY: 0.3}


class _Ground(NamedTuple):
    """Where a card or tile may send the seat in its next turn."""

    hexes: Hexes
    # The hexes in patches that a turn's builds can't use up and then jump away from.
    deep: Hexes
    # What it is worth to be free to build anywhere on this ground.
    jump: float
    # Worth by the number of paying hexes within reach.
    paying: Sequence[float]
    # Where a tile is a turn's builds away, and the worth of that; the best tile first.
    approaches: Sequence[tuple[Hexes, float]]


class _Holding(NamedTuple):
    """What follows from holding one set of tiles."""

    worth: float
    grounds: Sequence[_Ground]
    tavern_line: float


def find_claimable(position: Position) -> Hexes:
    """The locations whose tile the seat to move holds, or gains by settling beside them."""
    tiles = position.tiles[position.seat]
    untried = unpack(position.board.locations & ~tiles.ever_taken)
    held = tiles.held & position.board.locations
    return held | gather(home for home in untried if count_left(position, home))


class Appraiser:
    """Values layouts of the seat to move, against the rivals' settlements as they stand."""

    def __init__(
        self, position: Position, goals: Sequence[Goal], outlook: Outlook, weights: Weights
    ) -> None:
        board, seat = position.board, position.seat
        own = position.settlements[seat]
        rivals = position.settlements[:seat] + position.settlements[seat + 1 :]
        self.needs_areas = not AREA_GOALS.isdisjoint(goals)
        self._scene = scene = Scene(board, own, rivals, position.free | own, outlook, weights)
        self.gauges = [make_gauge(scene, g) for g in goals if not board.rules.pays_during_play(g)]
        self.extras = Extras(position, goals, outlook) if position.nomads else None

        spreading, gathering = (len(kind.intersection(goals)) for kind in (_SPREADING, _GATHERING))
        self._mover = (
            weights.mover_when_spreading**spreading * weights.mover_when_gathering**gathering
        )
        self._jump = (
            (weights.untouched * outlook.hope + weights.untouched_early * outlook.turns_left / 10)
            * weights.untouched_when_spreading**spreading
            * weights.untouched_when_gathering**gathering
        )
        self._pocket = weights.pocket
        self._castles = board.hexes_of[Terrain.CASTLE]
        self._castle = 3 * scene.discount(weights.castles)
        self._castle_in_reach = weights.castle_in_reach * outlook.hope
        self._settlement = weights.settlement * outlook.hope
        self._land = board.land & scene.room

        self._paying = NOWHERE
        for goal in goals:
            self._paying |= find_paying_hexes(board, goal)
        if Goal.KNIGHTS in goals and own:
            self._paying |= max(ROWS, key=lambda row: (own & row).bit_count())
        if Goal.AMBASSADORS in goals:
            self._paying |= around(sum(rivals))
        self._offered = unpack(find_claimable(position) & ~position.tiles[seat].held)
        self._holdings: dict[Hexes, _Holding] = {}
        self._approaches: dict[Hexes, list[tuple[float, Hexes, Hexes]]] = {}

    def appraise(self, own: Hexes, areas: Areas, claimable: Hexes) -> float:
        """The worth of a layout. Only differences between two layouts mean anything."""
        adjacent = around(own)
        held = adjacent & claimable
        worth, grounds, tavern_line = self._holdings.get(held) or self._study_holding(held)
        for gauge in self.gauges:
            worth += gauge(own, areas)
        castles = adjacent & self._castles
        worth += self._castle * castles.bit_count()
        if not grounds:
            return worth

        frontier = (adjacent | own) ^ own
        land = frontier & self._land
        in_reach = around(land) & (self._castles ^ castles)
        worth += self._castle_in_reach * in_reach.bit_count() + self._settlement * own.bit_count()
        if tavern_line and extend_lines(own) & land:
            worth += tavern_line
        paying_hexes = self._paying
        for hexes, deep, jump, paying, approaches in grounds:
            near = frontier & hexes
            if not near:
                worth += jump
            elif not near & deep:
                worth += jump * self._pocket
            else:
                count = (near & paying_hexes).bit_count()
                worth += paying[count if count < BUILDS_PER_TURN else BUILDS_PER_TURN]
                for approach, prize in approaches:
                    if near & approach:
                        worth += prize
                        break
        return worth

    def _study_holding(self, held: Hexes) -> _Holding:
        board, _, _, room, outlook, weights = self._scene
        counts = {tile: (held & homes).bit_count() for tile, homes in board.locations_of.items()}
        worth = sum(
            self._price(tile) * (1 + weights.twin * (count - 1))
            for tile, count in counts.items()
            if count
        )
        # How much each ground matters, where 1 is a terrain whose card is as likely as any other.
        shares = [
            (board.hexes_of[terrain], len(LAND) * outlook.odds[terrain], _TILE_FOR.get(terrain))
            for terrain in LAND
        ]
        shares += [
            (board.hexes_of[Terrain.WATER], 0, Tile.HARBOR),
            (board.land & EDGE, 0, Tile.TOWER),
        ]
        grounds = []
        for hexes, share, tile in shares:
            if tile and counts.get(tile):
                share += weights.tile_ground
            if share and outlook.turns_left:
                grounds.append(self._study_ground(hexes & room, share, held))
        tavern_line = weights.tavern_line * outlook.hope if counts.get(Tile.TAVERN) else 0
        self._holdings[held] = holding = _Holding(worth * outlook.turns_left, grounds, tavern_line)
        return holding

    def _study_ground(self, hexes: Hexes, share: float, held: Hexes) -> _Ground:
        outlook, weights = self._scene.outlook, self._scene.weights
        reach = share * weights.tile_in_reach * (outlook.turns_left - 1)
        approaches = [
            (approach, reach * price)
            for price, home, approach in self._list_approaches(hexes)
            if not home & held
        ]
        each = share * weights.paying_hex * outlook.hope
        paying = [each * count for count in range(BUILDS_PER_TURN + 1)]
        jump = share * self._jump + paying[min((hexes & self._paying).bit_count(), BUILDS_PER_TURN)]
        core = hexes & around_two(hexes)
        deep = core | around(core) & hexes
        return _Ground(
            hexes, deep, jump + (approaches[0][1] if approaches else 0), paying, approaches
        )

    def _list_approaches(self, hexes: Hexes) -> list[tuple[float, Hexes, Hexes]]:
        """For each tile on offer beside this ground: its price, its home, and the ways to it."""
        if hexes not in self._approaches:
            found = []
            for home in self._offered:
                if approach := NEIGHBOURS[home] & hexes:
                    for _ in range(BUILDS_PER_TURN - 1):
                        approach |= around(approach) & hexes
                    price = self._price(self._scene.board.tile_at(home))
                    found.append((price, ONLY[home], approach))
            self._approaches[hexes] = sorted(found, reverse=True)
        return self._approaches[hexes]

    def _price(self, tile: Tile) -> float:
        """What a tile earns in one turn."""
        price: float = getattr(self._scene.weights, tile, _UNTUNED_TILES.get(tile, _UNTUNED_TILE))
        return price * self._mover if self._scene.board.rules.is_moving(tile) else price
