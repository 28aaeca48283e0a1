"""Storing and reading a player's values.

The player reads them all, and writes those that are not `read_only`. The app's backend writes and
reads only those that are, so it can never take a player's own value for one of its own.
"""

from typing import NamedTuple
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from games.accounts.access import not_found, require_player
from games.accounts.callers import Caller, find_player, lock_player, require_active
from games.common.compact_json import write_json
from games.common.errors import Code, Problem
from games.common.etags import read_tags
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.models import Player, PlayerData
from games.models.fields import StoredBytes
from games.runtime.rates import MINUTE, charge_player
from games.storage.shapes import Data, DataInput, DataPath, DataSummary

MAX_BYTES = 64 * 1024
WRITES_A_MINUTE = 300


class Condition(NamedTuple):
    """HTTP's two headers: the tags that the value must have, and those that it must not."""

    if_match: str | None = None
    if_none_match: str | None = None


@transaction.atomic
def put_data(
    caller: Caller, key: str, request: DataInput, condition: Condition
) -> tuple[Data, bool]:
    """The stored value, and whether its key is new."""
    size = _measure(request)
    player, earlier = _lock_own(caller, key, condition)
    if earlier is None:
        _check_keys(player, read_only=False)
    if player.is_guest:
        _check_guests_room(player, key, size)
    charge_player(player, "data", WRITES_A_MINUTE, MINUTE)
    return _store(earlier or PlayerData(player=player, key=key), request), earlier is None


@transaction.atomic
def delete_data(caller: Caller, key: str, condition: Condition) -> None:
    if row := _lock_own(caller, key, condition)[1]:
        row.delete()


def get_data(caller: Caller, key: str) -> Data:
    if row := _find(require_player(caller).data.all(), key):
        return present_data(row)
    raise not_found("key")


def list_data(caller: Caller, query: PageQuery) -> Slice[DataSummary]:
    return slice_by_pk(require_player(caller).data.defer("value"), query).map(_summarise)


@transaction.atomic
def put_player_data(
    caller: Caller, player_id: str, key: str, request: DataInput, condition: Condition
) -> tuple[Data, bool]:
    """It replaces a value of the player's own, who could otherwise keep the key from the app."""
    _measure(request)
    player, earlier = _lock_read_only(caller, player_id, key, condition)
    if earlier is None:
        _check_keys(player, read_only=True)
        player.data.filter(key=key).delete()
    row = earlier or PlayerData(player=player, key=key, read_only=True)
    return _store(row, request), earlier is None


@transaction.atomic
def delete_player_data(caller: Caller, player_id: str, key: str, condition: Condition) -> None:
    if row := _lock_read_only(caller, player_id, key, condition)[1]:
        row.delete()


def get_player_data(caller: Caller, player_id: str, key: str) -> Data:
    if row := _find(find_player(caller.app, player_id).data.filter(read_only=True), key):
        return present_data(row)
    raise not_found("key")


def present_data(row: PlayerData) -> Data:
    return Data(**dict(_summarise(row)), value=row.value)


def _summarise(row: PlayerData) -> DataSummary:
    etag = f'"{row.revision.hex}"'
    return DataSummary(
        key=Id(row.key), read_only=row.read_only, etag=etag, updated_at=row.updated_at
    )


def _store(row: PlayerData, request: DataInput) -> Data:
    row.value, row.revision = request.value, uuid4()
    row.save()
    return present_data(row)


def _measure(request: DataInput) -> int:
    """The value's size in bytes. One that is too large is refused."""
    size = len(write_json(request.value).encode())
    if size > MAX_BYTES:
        detail = f"The value is {size} bytes, and the limit is {MAX_BYTES}."
        raise Problem(Code.TOO_LARGE, detail, pointer="/value", limit=MAX_BYTES)
    return size


def _check_keys(player: Player, *, read_only: bool) -> None:
    """The player and the app each have their own keys, so neither can use up the other's."""
    keys = player.data.filter(read_only=read_only)
    check_quota(keys, "keys of data", settings.KINGDOM_MAX_DATA_KEYS)


def _check_guests_room(player: Player, key: str, size: int) -> None:
    """A guest who has more than the limit keeps it, and may replace a value by one no larger."""
    sizes = dict(player.data.filter(read_only=False).values_list("key", StoredBytes("value")))
    replaced, limit = sizes.pop(key, None) or 0, settings.KINGDOM_MAX_GUEST_DATA_BYTES
    total = size + sum(filter(None, sizes.values()))
    if total > limit and size > replaced:
        detail = f"A guest may store {limit} bytes in all, and this would make {total}."
        raise Problem(Code.QUOTA_REACHED, detail, quota="bytes of data", limit=limit)


def _find(rows: QuerySet[PlayerData], key: str) -> PlayerData | None:
    return rows.filter(key=DataPath.read({"key": key}).key).first()


def _lock_own(caller: Caller, key: str, condition: Condition) -> tuple[Player, PlayerData | None]:
    require_active(player := lock_player(caller.me))
    row = _find(player.data.all(), key)
    if row and row.read_only:
        raise Problem(
            Code.FORBIDDEN, "The app's backend stored this value, and only it may change it."
        )
    _require(condition, row)
    return player, row


def _lock_read_only(
    caller: Caller, player_id: str, key: str, condition: Condition
) -> tuple[Player, PlayerData | None]:
    player = find_player(caller.app, player_id, lock=True)
    row = _find(player.data.filter(read_only=True), key)
    _require(condition, row)
    return player, row


def _require(condition: Condition, row: PlayerData | None) -> None:
    def names_it(header: str) -> bool:
        is_any = header.strip(' "') == "*"
        return row is not None and (is_any or _summarise(row).etag in read_tags(header))

    must, must_not = condition
    if (must is not None and not names_it(must)) or (must_not and names_it(must_not)):
        detail = "This value has changed meanwhile; read it again before you store yours."
        raise Problem(Code.PRECONDITION_FAILED, detail)
