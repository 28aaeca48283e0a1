"""Putting a settlement down. Every build and move ends here, in the base game and in Nomads."""

from engine import tiles
from engine.hexes import NEIGHBOURS, ONLY, Hex, around
from engine.names import Tile
from engine.state import Position, pack, replace_at


def settle(position: Position, tile: Tile | None, origin: Hex | None, target: Hex) -> Position:
    """Build on `target`, or move there from `origin`. With no tile, it is a mandatory build.

    The action must be legal. Nomads spends its tiles itself, since one may take several steps.
    """
    board, settlements, all_tiles, free, seat, terrain, built, left, adjacent, nomads = position
    changed, held = ONLY[target], all_tiles[seat]
    if tile is None:
        built, left = built + 1, left - 1
    elif not nomads:
        held = tiles.spend(held, board.locations_of[tile])
    if origin is None:
        adjacent |= NEIGHBOURS[target]
    else:
        changed |= ONLY[origin]
        adjacent = around(settlements[seat] ^ changed)
        held = tiles.lose(held, board, adjacent)
    if board.beside_locations & ONLY[target]:
        held = tiles.gain(held, position, target)
    own = settlements[seat] ^ changed
    if tile:
        left = min(left, board.pieces[seat] - own.bit_count())
    if held is not all_tiles[seat]:
        all_tiles = replace_at(all_tiles, seat, held)
    settlements, free = replace_at(settlements, seat, own), free ^ changed
    return pack(
        Position,
        (board, settlements, all_tiles, free, seat, terrain, built, left, adjacent, nomads),
    )
