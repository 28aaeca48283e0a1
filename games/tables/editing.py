"""Labelling a stored game."""

from games.accounts.callers import Caller
from games.play import replays
from games.play.locking import lock_visible_game
from games.play.presenting import present_game
from games.play.shapes.games import Game, GameChanges


def edit_game(caller: Caller, game_id: str, changes: GameChanges) -> Game:
    """It adds no log entry, so the game keeps its version."""
    with lock_visible_game(caller, game_id) as journal:
        if changes.metadata is not None:
            journal.game.metadata = changes.metadata
            journal.game.save(update_fields=["metadata"])
        return present_game(replays.load(journal.game, journal.seats), caller)
