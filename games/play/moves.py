"""Playing actions."""

from dataclasses import replace

from django.conf import settings

from engine.errors import Rule
from engine.game import preview
from engine.names import Status
from engine.tables import get_bot
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.play import replays
from games.play.access import find_game, require_seat
from games.play.journal import Journal, change_game
from games.play.presenting import present_game
from games.play.replays import Replayed
from games.play.shapes.actions import PlayInput
from games.play.shapes.games import Game


def play(caller: Caller, game_id: str, request: PlayInput) -> Game:
    """Play all of the actions or none, and return the game as the caller may see it."""
    actions = [action.to_action() for action in request.actions]

    def change(journal: Journal) -> None:
        journal.play(caller.actor, _check_turn(caller, journal.replayed, request.version), actions)

    if not request.preview:
        return present_game(change_game(caller, game_id, change, "play", request), caller)
    game = replays.load(*find_game(caller, game_id))
    seat = _check_turn(caller, game, request.version)
    state = preview(game.state, seat, actions, undo_limit=settings.KINGDOM_MAX_UNDOS)
    return present_game(replace(game, state=state), caller)


def _check_turn(caller: Caller, game: Replayed, version: int | None) -> int:
    """The caller's seat, if they know the current version and no bot has taken over from them."""
    seat = require_seat(caller, game.seats).number
    current, table = game.state.version, game.state.table
    if version is not None and version != current:
        detail = f"The game is at version {current}, not {version}; read it again before you play."
        raise Problem(Code.STALE_VERSION, detail, pointer="/version", version=current)
    if table.status is Status.ACTIVE and get_bot(table.seats[seat]):
        raise Problem(
            Rule.NOT_YOUR_TURN, "A bot is playing your seat.", seat=game.state.position.seat
        )
    return seat
