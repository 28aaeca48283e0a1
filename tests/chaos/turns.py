"""Choosing a batch of legal actions from a game as the API shows it."""

from engine import moves
from engine.board import lay_board
from engine.hexes import BY_NAME, EVERYWHERE, NAMES, around, gather
from engine.names import ActionType, Terrain
from engine.state import BUILDS_PER_TURN, Position, Tiles
from tests.chaos.checks import read_sections


def choose_actions(view, chance):
    """Mostly the rest of the turn; now and then a part of it, or with an action taken back."""
    position, actions = _read_position(view), []
    while True:
        action = chance.choice(moves.expand(chance.choice(moves.list_options(position))))
        kind, tile, origin, target = action
        actions.append(
            {"type": kind, "tile": tile, "from": NAMES.get(origin), "to": NAMES.get(target)}
        )
        if kind is ActionType.END_TURN:
            return actions
        after = (
            moves.use_tile(position, tile, origin, target)
            if tile
            else moves.build(position, target)
        )
        draws_a_card = after.builds_left and not after.board.hexes_of[after.terrain] & after.free
        if draws_a_card or chance.random() < 0.05:
            return actions
        if chance.random() < 0.03:
            actions.append({"type": "undo"})
        else:
            position = after


def _read_position(view):
    turn, seats = view["turn"], view["seats"]
    settlements = tuple(_read_hexes(seat["settlements"]) for seat in seats)
    return Position(
        board=lay_board(read_sections(view)),
        settlements=settlements,
        tiles=tuple(
            Tiles(ready=_read_hexes(t["hex"] for t in seat["tiles"] if t["state"] == "ready"))
            for seat in seats
        ),
        free=EVERYWHERE & ~sum(settlements),
        seat=turn["seat"],
        terrain=Terrain(turn["terrain"]),
        # Too high when the supply runs short, which only keeps the tiles for after the builds.
        built=BUILDS_PER_TURN - turn["builds_left"],
        builds_left=turn["builds_left"],
        adjacent=around(settlements[turn["seat"]]),
    )


def _read_hexes(names):
    return gather(BY_NAME[name] for name in names)
