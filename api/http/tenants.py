"""Whose request this is. That must be known before it has a thread to look its credential up."""

from typing import NamedTuple

from games.accounts.callers import Caller
from games.models import Token

MAX_CREDENTIALS_KNOWN = 50_000


class Tenant(NamedTuple):
    app_pk: int
    # The app's own id for the player, or None for an app key alone.
    player_id: str | None


# Whom each credential, by its hash, was last found to belong to. It grants nothing.
_known: dict[int, Tenant] = {}


def remember(authorization: str | None, caller: Caller) -> None:
    if len(_known) >= MAX_CREDENTIALS_KNOWN:
        _known.clear()
    player_id = caller.me.external_id if isinstance(caller.credential, Token) else None
    _known[hash(authorization)] = Tenant(caller.app.pk, player_id)


def find(authorization: str | None, player_id: str | None) -> Tenant | None:
    """None for a credential that this process has not yet seen."""
    known = _known.get(hash(authorization))
    return known and Tenant(known.app_pk, known.player_id or (player_id and player_id.strip()))
