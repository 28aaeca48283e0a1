"""Changing a game once for each idempotency key.

No answer is stored. A repeat is answered by replaying to the version that its key recorded.
"""

from collections.abc import Callable

from engine.names import Status
from games.accounts.callers import Caller
from games.idempotency import keys
from games.idempotency.running import count_change, run_once
from games.models import IdempotencyKey
from games.play import damage, replays
from games.play.damage import DamagedGame
from games.play.replays import Replayed


def change_once(
    caller: Caller, change: Callable[[], Replayed], operation: str, *arguments: object
) -> Replayed:
    """Create or change a game. A repeat gets the game as the first request left it."""

    def run() -> Replayed:
        changed = change()
        # A player who has used up their changes must still be able to leave a game.
        if operation != "resign":
            count_change(caller)
        return changed

    with damage.keep_mark():
        return run_once(prepare_key(caller, operation, *arguments), run, note, recall)


def prepare_key(caller: Caller, operation: str, *arguments: object) -> IdempotencyKey | None:
    # Stored keys were hashed in this form, so it can't change.
    return keys.prepare_key(caller, (operation, arguments, {}))


def note(key: IdempotencyKey, changed: Replayed) -> None:
    key.game, key.version = changed.game, changed.state.version


def recall(key: IdempotencyKey) -> Replayed:
    game = key.game
    assert game is not None
    try:
        return replays.load(game, version=key.version)
    except DamagedGame as error:
        if (game.status, game.version) != (Status.ABORTED, key.version):
            raise
        seats = replays.load_seats(game)
        return Replayed(game, seats, replays.salvage(error), game.updated_at, None)
