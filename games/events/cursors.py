"""Cursors of the feed of events.

A position counts all of an app's events. From it, a player could tell whether their friend request
made an event, and so who is a child. A player's cursor is therefore encrypted, for them alone.
"""

import re
import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.conf import settings
from django.utils.crypto import salted_hmac

from games.accounts.sight import Reader
from games.common.paging import read_cursor, write_cursor
from games.models import Player

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)
_POSITIONS = 2**63
_NUMBERS = struct.Struct(">3Q")
_ENCRYPTED = re.compile(r"p[A-Za-z0-9_-]{54}")


class Place(NamedTuple):
    """What a cursor holds."""

    position: int
    # When that position was given. A restored database gives it again, but later.
    sequenced_at: datetime | None
    # The time from which the cursor ages.
    at: datetime


def write_place(place: Place, *, to: Reader) -> str:
    position, stamp = place.position, _count_ticks(place.sequenced_at or _EPOCH)
    if to.player is None:
        return write_cursor("event", position + _POSITIONS * stamp, int(place.at.timestamp()))
    # An event's cursor is the same at each reading. A page's never is, since it holds the
    # microsecond of the reading, so comparing two does not show whether the position has moved.
    numbers = _NUMBERS.pack(position, stamp, _count_ticks(place.at))
    encrypted = _get_cipher(settings.SECRET_KEY).encrypt(numbers, [b"%d" % to.player.pk])
    return "p" + urlsafe_b64encode(encrypted).decode().rstrip("=")


def read_place(cursor: str, reader: Reader) -> Place | None:
    """None for a cursor that is well formed, but that this reader can't use."""
    if _ENCRYPTED.fullmatch(cursor):
        return _decrypt(cursor, reader.player) if reader.player else None
    position_and_stamp, seconds = read_cursor(cursor, "event", _POSITIONS * 2**56, 2**36)
    stamp, position = divmod(position_and_stamp, _POSITIONS)
    # A player could write cursors of this kind, and find the feed's end by which are refused.
    if reader.player:
        return None
    return Place(position, _EPOCH + stamp * _TICK, _EPOCH + timedelta(seconds=seconds))


def _decrypt(cursor: str, player: Player) -> Place | None:
    encrypted = urlsafe_b64decode(f"{cursor[1:]}==")
    try:
        numbers = _get_cipher(settings.SECRET_KEY).decrypt(encrypted, [b"%d" % player.pk])
    except InvalidTag:
        return None
    position, stamp, ticks = _NUMBERS.unpack(numbers)
    return Place(position, _EPOCH + stamp * _TICK, _EPOCH + ticks * _TICK)


def _count_ticks(time: datetime) -> int:
    return (time - _EPOCH) // _TICK


@cache
def _get_cipher(secret: str) -> AESSIV:
    return AESSIV(salted_hmac("games.events.cursors", "", secret, algorithm="sha256").digest())
