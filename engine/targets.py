"""Where the seat to move may put a settlement.

Listing the legal actions and validating one both ask the functions here.
"""

from engine.hexes import (
    EDGE,
    NEIGHBOURS,
    NOWHERE,
    ONLY,
    TWO_AWAY_IN_LINE,
    Hex,
    Hexes,
    around,
    around_two,
    extend_lines,
    unpack,
)
from engine.names import MOVING_TILES, ActionType, Terrain, Tile
from engine.state import Option, Position

_ON_CARD = frozenset({None, Tile.ORACLE, Tile.BARN})
_ON_TERRAIN: dict[Tile | None, Terrain] = {
    Tile.FARM: Terrain.GRASS,
    Tile.OASIS: Terrain.DESERT,
    Tile.HARBOR: Terrain.WATER,
}

# Looking a member up on its enum costs as much as the rest of a check.
_TOWER, _TAVERN, _PADDOCK, _MOVE = Tile.TOWER, Tile.TAVERN, Tile.PADDOCK, ActionType.MOVE


def find_builds(position: Position) -> Hexes:
    """The hexes allowed for the next mandatory build."""
    if not position.builds_left:
        return NOWHERE
    pool = position.board.hexes_of[position.terrain] & position.free
    return pool & position.adjacent or pool


def find_tile_builds(position: Position, tile: Tile) -> Hexes:
    """The hexes allowed for a building tile that may be used."""
    pool = find_ground(position, tile) & position.free
    if tile is _TAVERN:
        return pool & extend_lines(position.settlements[position.seat])
    if tile is _TOWER:
        pool &= EDGE
    return pool & position.adjacent or pool


def find_moves(position: Position, tile: Tile, origins: Hexes) -> list[Option]:
    """Where a moving tile that may be used can take each of these own settlements."""
    ground = find_ground(position, tile)
    pool = ground & position.free
    if tile is _PADDOCK:
        return [
            (_MOVE, tile, ONLY[origin], targets)
            for origin in unpack(origins)
            if (targets := pool & TWO_AWAY_IN_LINE[origin])
        ]
    # The settlement is lifted first, so a hex that touches it alone is no longer adjacent.
    near = pool & position.adjacent
    fragile = near & ~around_two(position.settlements[position.seat])
    # Its own hex is then a choice too. If that is the only adjacent one, the settlement stays.
    rooted = ground & position.adjacent
    special = origins & (around(fragile) if near else rooted)
    moves: list[Option] = []
    if pool and origins != special:
        moves.append((_MOVE, tile, origins ^ special, near or pool))
    for origin in unpack(special):
        if targets := near & ~(fragile & NEIGHBOURS[origin]) or (
            NOWHERE if rooted & ONLY[origin] else pool
        ):
            moves.append((_MOVE, tile, ONLY[origin], targets))
    return moves


def find_usable_tiles(position: Position) -> Hexes:
    """The homes of the ready tiles, unless the mandatory builds are under way."""
    if position.built and position.builds_left:
        return NOWHERE
    return position.tiles[position.seat].ready


def find_targets(position: Position, tile: Tile | None, origin: Hex | None) -> Hexes:
    """The hexes allowed for any one build or move, well formed or not."""
    if (tile in MOVING_TILES) != (origin is not None):
        return NOWHERE
    if tile is None:
        return find_builds(position)
    if not find_usable_tiles(position) & position.board.locations_of.get(tile, NOWHERE):
        return NOWHERE
    if origin is None:
        return find_tile_builds(position, tile) if position.count_supply(position.seat) else NOWHERE
    moves = find_moves(position, tile, position.settlements[position.seat] & ONLY[origin])
    return moves[0][-1] if moves else NOWHERE


def get_terrain(position: Position, tile: Tile | None) -> Terrain | None:
    """The terrain that an action is bound to, or None if any land will do."""
    return position.terrain if tile in _ON_CARD else _ON_TERRAIN.get(tile)


def find_ground(position: Position, tile: Tile | None) -> Hexes:
    terrain = get_terrain(position, tile)
    return position.board.hexes_of[terrain] if terrain else position.board.land
