"""Playing many moves in one transaction, which reads them all at once and writes them all at once.

A move that comes by itself, as in most tests, is a batch of one.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TypeVar
from uuid import UUID

from django.db import IntegrityError, transaction

from games.accounts.access import not_found
from games.accounts.callers import Caller
from games.idempotency.keys import find_first_use, hash_key
from games.models import Game, IdempotencyKey
from games.play import damage, repeats, storing
from games.play.access import find_seat, require_sight
from games.play.journal import Journal
from games.play.replays import Replayed
from games.play.statements import Wanted, lock_and_read

logger = logging.getLogger(__name__)

T = TypeVar("T")
Change = Callable[[Journal], None]

_current: ContextVar["Batch | None"] = ContextVar("batch", default=None)


class Batch:
    def __init__(self, moves: Sequence[tuple[Caller, str]]) -> None:
        """Lock and read what these callers need in order to move in these games."""
        self._wanted = {wanted for move in moves if (wanted := _describe(*move))}
        self._found = lock_and_read(list(self._wanted)) if self._wanted else {}
        self._journals: dict[int, Journal] = {}
        self._keys: list[IdempotencyKey] = []

    def must_wait(self, caller: Caller, game_id: str) -> bool:
        """Whether the caller's game is locked elsewhere, or has had its move in this batch."""
        wanted = _describe(caller, game_id)
        found = self._found.get(wanted) if wanted else None
        if found is None or find_seat(caller, found.seats) is None:
            return False
        return not found.is_held or found.game.pk in self._journals

    def serve(self, request: Callable[[], T]) -> T:
        """Run a request, whose move then joins this batch. Its answer must wait for the commit."""
        token = _current.set(self)
        try:
            return request()
        finally:
            _current.reset(token)

    def expects(self, caller: Caller, game_id: str) -> bool:
        wanted = _describe(caller, game_id)
        return wanted is None or wanted in self._wanted

    def change(
        self, caller: Caller, game_id: str, change: Change, key: IdempotencyKey | None
    ) -> Replayed:
        wanted = _describe(caller, game_id)
        found = self._found.get(wanted) if wanted else None
        if key and (found is None or found.may_be_repeat) and (stored := find_first_use(key)):
            return repeats.recall(stored)
        if found is None:
            raise not_found("game")
        require_sight(caller, found.game, found.seats)
        change(journal := Journal(found.game, found.seats, may_be_paused=found.may_be_paused))
        assert found.is_held, "Only a player with a seat may change a game in a batch."
        self._journals[found.game.pk] = journal
        if key:
            repeats.note(key, journal.replayed)
            self._keys.append(key)
        return journal.replayed

    def store(self) -> None:
        # With their keys in one order, two batches can't deadlock over them.
        storing.store(list(self._journals.values()), sorted(self._keys, key=lambda k: k.digest))


@contextmanager
def open_batch(moves: Sequence[tuple[Caller, str]]) -> Iterator[Batch]:
    """If this raises, none of the moves is stored, unless the commit's own answer was lost."""
    committed = Event()
    try:
        with transaction.atomic():
            transaction.on_commit(committed.set)
            yield (batch := Batch(moves))
            batch.store()
    except Exception:
        if not committed.is_set():
            raise
        logger.exception("A batch of moves was stored, but telling others of it failed")


def change_game(
    caller: Caller, game_id: str, change: Change, key: IdempotencyKey | None
) -> Replayed:
    """Make a move in the batch that its request is a part of, or else in one of its own."""
    if (batch := _current.get()) and batch.expects(caller, game_id):
        return batch.change(caller, game_id, change, key)
    try:
        return _change_alone(caller, game_id, change, key)
    except IntegrityError:
        # Another request has taken the key meanwhile, and this time we will find it.
        return _change_alone(caller, game_id, change, key)


def when_answered(callback: Callable[[], None]) -> None:
    """Call this once a request's answer is final. In a batch that fails, it never is."""
    if _current.get():
        transaction.on_commit(callback)
    else:
        callback()


def _change_alone(
    caller: Caller, game_id: str, change: Change, key: IdempotencyKey | None
) -> Replayed:
    with damage.keep_mark(), transaction.atomic():
        while (batch := Batch([(caller, game_id)])).must_wait(caller, game_id):
            Game.objects.select_for_update(no_key=True).filter(public_id=game_id).exists()
        changed = batch.change(caller, game_id, change, key)
        batch.store()
    return changed


def _describe(caller: Caller, game_id: str) -> Wanted | None:
    """None if the text can't be the id of any game."""
    try:
        return Wanted(UUID(game_id), caller.player.pk if caller.player else None, hash_key(caller))
    except ValueError:
        return None
