"""Where the seat to move may put a settlement.

`find_targets` is the one judge: listing the legal actions and validating one both ask it.
"""

from engine import tiles
from engine.hexes import EDGE, NOWHERE, ONLY, TWO_AWAY_IN_LINE, Hex, Hexes, around, extend_lines
from engine.names import MOVING_TILES, Terrain, Tile
from engine.state import Position

CARD_TILES = frozenset({Tile.ORACLE, Tile.BARN})
TERRAIN_TILES = {Tile.FARM: Terrain.GRASS, Tile.OASIS: Terrain.DESERT, Tile.HARBOR: Terrain.WATER}

# Looking a member up on its enum costs as much as the rest of a check.
_TOWER, _TAVERN, _PADDOCK = Tile.TOWER, Tile.TAVERN, Tile.PADDOCK


def find_targets(position: Position, tile: Tile | None, origin: Hex | None) -> Hexes:
    """The hexes allowed for the mandatory build, a tile's build, or a tile's move of `origin`."""
    own = position.settlements[position.seat]
    if tile is None:
        if origin is not None or not position.owes_build:
            return NOWHERE
        return _adjacent_if_possible(position.board.hexes_of[position.terrain] & position.free, own)
    if not may_use(position, tile) or (tile in MOVING_TILES) != (origin is not None):
        return NOWHERE
    ground = find_ground(position, tile)
    if origin is None:
        if tile is _TAVERN:
            return ground & position.free & extend_lines(own)
        return _adjacent_if_possible(
            (ground & EDGE if tile is _TOWER else ground) & position.free, own
        )
    lifted = ONLY[origin]
    if not own & lifted:
        return NOWHERE
    if tile is _PADDOCK:
        return ground & position.free & TWO_AWAY_IN_LINE[origin]
    # The hex that it left counts when judging adjacency, but putting it back is no move.
    return _adjacent_if_possible(ground & (position.free | lifted), own ^ lifted) & position.free


def may_use(position: Position, tile: Tile) -> bool:
    """A ready tile works before or after the mandatory builds; one that builds needs a supply."""
    if not tiles.is_ready(position, tile) or (position.built and position.owes_build):
        return False
    return tile in MOVING_TILES or position.count_supply(position.seat) > 0


def get_terrain(position: Position, tile: Tile | None) -> Terrain | None:
    """The terrain that an action is bound to, or None if any land will do."""
    return position.terrain if tile is None or tile in CARD_TILES else TERRAIN_TILES.get(tile)


def find_ground(position: Position, tile: Tile | None) -> Hexes:
    terrain = get_terrain(position, tile)
    return position.board.hexes_of[terrain] if terrain else position.board.land


def _adjacent_if_possible(pool: Hexes, own: Hexes) -> Hexes:
    return pool & around(own) or pool
