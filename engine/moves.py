"""Listing and making builds and moves. It needs only the open position, so bots use it too."""

from engine import refusals, tiles
from engine.hexes import ONLY, Hex, unpack
from engine.names import MOVING_TILES, ActionType, Tile
from engine.state import Action, Option, Position, replace_at
from engine.targets import find_targets, may_use

_BUILD, _MOVE = ActionType.BUILD, ActionType.MOVE
_END_TURN = Option(ActionType.END_TURN)


def list_options(position: Position) -> list[Option]:
    """The mandatory build, the building tiles, the moving tiles and ending the turn, if allowed."""
    builds, moves = [], []
    if mandatory := find_targets(position, None, None):
        builds.append(Option(_BUILD, None, None, mandatory))
    ready = position.tiles[position.seat].ready
    if ready and not (mandatory and position.built):
        for tile, homes in position.board.locations_of.items():
            if not ready & homes:
                continue
            if tile not in MOVING_TILES:
                if targets := find_targets(position, tile, None):
                    builds.append(Option(_BUILD, tile, None, targets))
            elif may_use(position, tile):
                for origin in unpack(position.settlements[position.seat]):
                    if targets := find_targets(position, tile, origin):
                        moves.append(Option(_MOVE, tile, origin, targets))
    if not mandatory and not position.owes_build:
        moves.append(_END_TURN)
    return builds + moves


def expand(option: Option) -> list[Action]:
    """Each single action that an option stands for."""
    kind, tile, origin, targets = option
    return [Action(kind, tile, origin, target) for target in unpack(targets)] or [Action(kind)]


def place(position: Position, tile: Tile | None, origin: Hex | None, target: Hex) -> Position:
    """Build on `target`, or move there from `origin`, with all that this does to the tiles."""
    spot = ONLY[target]
    if not find_targets(position, tile, origin) & spot:
        raise refusals.explain(position, tile, origin, target)
    board, settlements, all_tiles, free, seat, terrain, built = position
    own = settlements[seat] | spot
    held = all_tiles[seat]
    if tile is None:
        built += 1
    else:
        held = tiles.spend(held, board.locations_of[tile])
    if origin is not None:
        own ^= ONLY[origin]
        free |= ONLY[origin]
        held = tiles.lose(held, board, own)
    if board.beside_locations & spot:
        held = tiles.gain(held, position, target)
    if held is not all_tiles[seat]:
        all_tiles = replace_at(all_tiles, seat, held)
    settlements = replace_at(settlements, seat, own)
    return Position(board, settlements, all_tiles, free ^ spot, seat, terrain, built)
