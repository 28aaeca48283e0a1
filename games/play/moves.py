"""Playing actions."""

from dataclasses import replace

from django.conf import settings

from engine.errors import Rule
from engine.game import preview
from engine.names import Status
from engine.tables import get_bot
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.play import batches, repeats, replays
from games.play.access import find_game, require_seat
from games.play.journal import CLOCK_ENTRIES, Journal
from games.play.presenting import present_game
from games.play.replays import History
from games.play.shapes.actions import PlayInput
from games.play.shapes.games import Game


def play(caller: Caller, game_id: str, request: PlayInput) -> Game:
    """Play all of the actions or none, and return the game as the caller may see it."""
    actions = [action.to_action() for action in request.actions]

    def change(journal: Journal) -> None:
        seat = require_seat(caller, journal.seats).number
        _check_turn(journal.history, seat, request.version)
        journal.play(caller.actor, seat, actions)

    if not request.preview:
        key = repeats.prepare_key(caller, "play", game_id, request)
        return present_game(batches.change_game(caller, game_id, change, key), caller)
    game = replays.load(*find_game(caller, game_id))
    seat = require_seat(caller, game.seats).number
    _check_turn(replays.load_history(game.game), seat, request.version)
    state = preview(game.state, seat, actions, undo_limit=settings.KINGDOM_MAX_UNDOS)
    return present_game(replace(game, state=state), caller)


def _check_turn(history: History, seat: int, version: int | None) -> None:
    """Refuse a player who has missed a change of position or turn, or whose seat a bot plays."""
    log, state = history
    if version is not None and (
        version > len(log) or any(entry.type not in CLOCK_ENTRIES for entry in log[version:])
    ):
        detail = f"The game is at version {len(log)}, not {version}; read it again before you play."
        raise Problem(Code.STALE_VERSION, detail, pointer="/version", version=len(log))
    if state.table.status is Status.ACTIVE and get_bot(state.table.seats[seat]):
        raise Problem(Rule.NOT_YOUR_TURN, "A bot is playing your seat.", seat=state.position.seat)
