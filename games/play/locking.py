"""Changing one game under its lock. Moves do the same for many games at once, in `batches`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db import transaction

from games.accounts.access import not_found, read_id
from games.accounts.callers import Caller
from games.models import (
    Game,
)
from games.play import damage, replays
from games.play.access import require_sight
from games.play.journal import Journal
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.storing import store


def change_game(
    caller: Caller,
    game_id: str,
    change: Callable[[Journal], None],
    operation: str,
    *arguments: object,
) -> Replayed:
    """Make a caller's change under the game's lock, once for each idempotency key."""

    def run() -> Replayed:
        with lock_visible_game(caller, game_id) as journal:
            change(journal)
        return journal.replayed

    return change_once(caller, run, operation, game_id, *arguments)


@contextmanager
def lock_game(key: UUID | int) -> Iterator[Journal]:
    """Lock a game by its public id or its primary key. Raises `Game.DoesNotExist`."""
    with damage.keep_mark(), transaction.atomic():
        wanted = {"public_id": key} if isinstance(key, UUID) else {"pk": key}
        game = Game.objects.select_for_update(no_key=True).get(**wanted)
        journal = Journal(game, replays.load_seats(game))
        yield journal
        store([journal])


@contextmanager
def lock_visible_game(caller: Caller, game_id: str, *, invited: bool = False) -> Iterator[Journal]:
    try:
        with lock_game(read_id(game_id, "game")) as journal:
            require_sight(caller, journal.game, journal.seats, invited=invited)
            yield journal
    except Game.DoesNotExist:
        raise not_found("game") from None
