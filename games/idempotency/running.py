"""Running a request once for each key."""

from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Model

from engine.errors import Refusal
from games.accounts.access import not_found
from games.accounts.callers import Caller
from games.common.errors import Problem
from games.idempotency.keys import find_first_use, prepare_key
from games.models import IdempotencyKey
from games.runtime.rates import DAY, charge_player

T = TypeVar("T")
Row = TypeVar("Row", bound=Model)


def run_once(
    key: IdempotencyKey | None,
    run: Callable[[], T],
    note: Callable[[IdempotencyKey, T], None],
    recall: Callable[[IdempotencyKey], T],
) -> T:
    """Call `run` in a transaction, and `note` its outcome on the key. A repeat will `recall` it.

    The key is stored last. Whoever holds a key then waits for nothing else, so a batch of moves
    can't be held up by a key.
    """
    if key and (stored := find_first_use(key)):
        return recall(stored)
    try:
        with transaction.atomic():
            outcome = run()
            if key:
                note(key, outcome)
                key.save(force_insert=True)
            return outcome
    except (IntegrityError, Problem, Refusal):
        # A concurrent repeat may have taken the key, or have done what this request is refused for.
        if key and (stored := find_first_use(key)):
            return recall(stored)
        raise


def create_once(
    caller: Caller, model: type[Row], create: Callable[[], Row], *request: object
) -> Row:
    """Create a row. A repeat gets that row as it is now."""

    def run() -> Row:
        row = create()
        count_change(caller)
        return row

    def note(key: IdempotencyKey, row: Row) -> None:
        key.created_pk = row.pk

    def recall(key: IdempotencyKey) -> Row:
        if row := model._meta.base_manager.filter(pk=key.created_pk).first():
            return row
        raise not_found(str(model._meta.verbose_name))

    return run_once(prepare_key(caller, request), run, note, recall)


def count_change(caller: Caller) -> None:
    """Bound what a player can store in a day."""
    if caller.player:
        charge_player(caller.player, "changes", settings.KINGDOM_CHANGES_PER_DAY, DAY)
