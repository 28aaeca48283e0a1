"""A caller's idempotency key, and what it has been used for."""

import json
import re
from functools import lru_cache
from uuid import UUID

from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.common.shapes import Input
from games.models import IdempotencyKey

_KEY = re.compile(r"[ -~]{1,255}")


def prepare_key(caller: Caller, request: object) -> IdempotencyKey | None:
    """The row that would record the caller's key, or None if they sent no key.

    `request` is the operation's name and arguments. Its hash is stored, so it must keep its form.
    """
    if caller.idempotency_key is None:
        return None
    if (digest := hash_key(caller)) is None:
        detail = "An idempotency key is 1 to 255 printable ASCII characters, such as a UUID."
        raise Problem(Code.INVALID_REQUEST, detail)
    return IdempotencyKey(digest=digest, request_digest=_hash(request))


def hash_key(caller: Caller) -> UUID | None:
    """What the caller's key is stored under, if they sent a valid one."""
    player_pk = caller.player.pk if caller.player else None
    return _hash_key(caller.app.pk, player_pk, caller.idempotency_key or "")


# A batch asks for each of its keys several times.
@lru_cache
def _hash_key(app_pk: int, player_pk: int | None, given: str) -> UUID | None:
    # The IETF's draft writes the key in quotes, and most clients without.
    bare = given[1:-1] if len(given) > 2 and given[0] == given[-1] == '"' else given
    if not _KEY.fullmatch(bare):
        return None
    return _hash(app_pk, player_pk, bare)


def find_first_use(key: IdempotencyKey) -> IdempotencyKey | None:
    """The stored key, if this request is a repeat."""
    stored = IdempotencyKey.objects.filter(digest=key.digest).first()
    if stored and stored.request_digest != key.request_digest:
        detail = "This idempotency key was used for another request; use a new key for each."
        raise Problem(Code.IDEMPOTENCY_KEY_REUSED, detail)
    return stored


def _dump(shape: Input) -> object:
    # Without defaults, a field that a later release adds leaves the hash as it was.
    return shape.model_dump(mode="json", exclude_defaults=True)


def _hash(*parts: object) -> UUID:
    return IdempotencyKey.hash(json.dumps(parts, sort_keys=True, default=_dump))
