"""Whose request this is. That must be known before it has a thread to look its credential up."""

from collections import OrderedDict

from api.http.limits import find_network
from api.http.turns import Place
from games.accounts.callers import Caller
from games.models import Token

MAX_CREDENTIALS_KNOWN = 50_000
# Takes its turn like one more app.
_UNKNOWN_CALLERS = "unknown"

# The app and the player whom each credential, by its hash, was found to belong to. This grants
# nothing. An app key has no player.
_known: OrderedDict[int, tuple[int, str | None]] = OrderedDict()


def remember(authorization: str | None, caller: Caller) -> None:
    player_id = caller.me.external_id if isinstance(caller.credential, Token) else None
    _known[hash(authorization)] = caller.app.pk, player_id
    if len(_known) > MAX_CREDENTIALS_KNOWN:
        _known.popitem(last=False)


def find_place(authorization: str | None, player_id: str | None, address: str) -> Place:
    if known := _known.get(hash(authorization)):
        app_pk, holder = known
        player_id = holder or (player_id and player_id.strip())
        return Place(app_pk, player_id, is_shared=player_id is None)
    return Place(_UNKNOWN_CALLERS, find_network(address), is_shared=True)
