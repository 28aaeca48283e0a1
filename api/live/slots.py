"""Capping open streams. They are counted in each process, whose memory and sockets they use."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from games.accounts.callers import Caller, Visitor
from games.common.errors import Code, Problem
from games.runtime.open_files import get_open_file_limit

# For requests, the database, Redis, and under `serve` the webhooks in flight.
RESERVED_FILES = 300

# What an error calls them, and which of their kind they are.
Owner = tuple[str, int | str]

# Only the event loop touches this.
_open: Counter[Owner] = Counter()


@contextmanager
def hold_slot(caller: Caller, *, has_own_socket: bool = True) -> Iterator[None]:
    limits = _list_limits(caller, has_own_socket)
    for owner, limit in limits.items():
        if _open[owner] >= limit:
            detail = f"The {owner[0]} may have {limit} open streams at most; close one first."
            raise Problem(Code.QUOTA_REACHED, detail, quota="open streams", limit=limit)
    _open.update(limits.keys())
    try:
        yield
    finally:
        for owner in limits:
            _open[owner] -= 1
            if not _open[owner]:
                del _open[owner]


def _list_limits(caller: Caller, has_own_socket: bool) -> dict[Owner, int]:
    # No app may take all of the process's files, and streams must leave some for other uses.
    capacity = max(1, get_open_file_limit() - RESERVED_FILES)
    limits: dict[Owner, int]
    if isinstance(caller.credential, Visitor):
        limits = {
            ("address", caller.credential.network): settings.KINGDOM_MAX_PUBLIC_STREAMS_PER_ADDRESS,
            ("app's public", caller.app.pk): settings.KINGDOM_MAX_PUBLIC_STREAMS,
        }
        # The public of all apps shares the tenth that no app may take.
        sockets: dict[Owner, int] = {("public, in this process,", 0): capacity // 10}
    else:
        group, most = "app", settings.KINGDOM_MAX_STREAMS_PER_APP
        if caller.is_guest:
            group, most = "app's guests", settings.KINGDOM_MAX_STREAMS_FOR_GUESTS
        limits = {(group, caller.app.pk): most}
        if caller.player:
            person = "player's access tokens" if caller.has_access_token else "player"
            limits[person, caller.player.pk] = settings.KINGDOM_MAX_STREAMS_PER_PLAYER
        sockets = {(f"{group}, in this process,", caller.app.pk): capacity * 9 // 10 or 1}
    return limits | sockets | {("server", 0): capacity} if has_own_socket else limits
