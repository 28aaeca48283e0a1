"""Making a request safe to repeat under an `Idempotency-Key`."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast
from uuid import UUID

from django.conf import settings
from django.db.models import Model

from engine.names import Status
from games.accounts.access import not_found
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.common.shapes import Input
from games.models import Game, IdempotencyKey
from games.play import damage, replays
from games.play.damage import DamagedGame
from games.play.replays import Replayed
from games.runtime.rates import DAY, charge_player

_KEY = re.compile(r"[ -~]{1,255}")

Made = TypeVar("Made", bound=Replayed | Model)


def run_once(caller: Caller, kind: type[Made], run: Callable[[], Made], *request: object) -> Made:
    """Call `run` in a transaction, unless the caller's key has been used for this request.

    A repeat gets a game as the first request left it, and any other row as it is now. `request` is
    the operation's name and arguments. Their hash is stored, so they must keep their form.
    """
    key = prepare_key(caller, kind, *request)
    with damage.atomic():
        if key is None:
            return _run_and_count(caller, run, request)
        # A concurrent repeat waits here until the first commits. An error frees the key again.
        stored, is_first = IdempotencyKey.objects.get_or_create(
            digest=key.digest, defaults={"request_digest": key.request_digest}
        )
        if is_first:
            made = _run_and_count(caller, run, request)
            if isinstance(made, Model):
                stored.created_pk = made.pk
            else:
                stored.game, stored.version = made.game, made.state.version
            stored.save()
            return made
    if stored.request_digest != key.request_digest:
        detail = "This idempotency key was used for another request; use a new key for each."
        raise Problem(Code.IDEMPOTENCY_KEY_REUSED, detail)
    if stored.game:
        return cast("Made", _replay(stored.game, stored.version))
    options = cast("Any", kind)._meta
    if found := options.base_manager.filter(pk=stored.created_pk).first():
        return cast("Made", found)
    raise not_found(options.verbose_name)


def prepare_key(caller: Caller, kind: type, *request: object) -> IdempotencyKey | None:
    """The row that would claim the caller's key for this request."""
    if (given := caller.idempotency_key) is None:
        return None
    # The IETF's draft writes the key in quotes, and most clients without.
    bare = given[1:-1] if len(given) > 2 and given[0] == given[-1] == '"' else given
    if not _KEY.fullmatch(bare):
        detail = "An idempotency key is 1 to 255 printable ASCII characters, such as a UUID."
        raise Problem(Code.INVALID_REQUEST, detail)
    # Stored keys of requests that change a game were hashed in this form, so it can't change.
    form = (request[0], request[1:], {}) if kind is Replayed else request
    digest = _hash(caller.app.pk, caller.player and caller.player.pk, bare)
    return IdempotencyKey(digest=digest, request_digest=_hash(form))


def _run_and_count(caller: Caller, run: Callable[[], Made], request: Sequence[object]) -> Made:
    """Bound what a player can store in a day. Moves need no bound, since every game ends."""
    made = run()
    if caller.player and request[0] not in ("play", "resign"):
        charge_player(caller.player, "changes", settings.KINGDOM_CHANGES_PER_DAY, DAY)
    return made


def _replay(game: Game, version: int) -> Replayed:
    try:
        return replays.load(game, version=version)
    except DamagedGame as error:
        if (game.status, game.version) != (Status.ABORTED, version):
            raise
        seats = replays.load_seats(game)
        return Replayed(game, seats, replays.salvage(error), game.updated_at, None)


def _dump(shape: Input) -> object:
    # Without defaults, a field that a later release adds leaves the hash as it was.
    return shape.model_dump(mode="json", exclude_defaults=True)


def _hash(*parts: object) -> UUID:
    return IdempotencyKey.hash(json.dumps(parts, sort_keys=True, default=_dump))
