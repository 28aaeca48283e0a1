"""Storing and reading a player's values."""

from typing import NamedTuple
from uuid import uuid4

from django.conf import settings
from django.db import transaction

from games.accounts.access import not_found, require_player
from games.accounts.callers import Caller, lock_player, require_active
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
    size = len(write_json(request.value).encode())
    if size > MAX_BYTES:
        detail = f"The value is {size} bytes, and the limit is {MAX_BYTES}."
        raise Problem(Code.TOO_LARGE, detail, pointer="/value", limit=MAX_BYTES)
    player, earlier = _lock(caller, key, condition)
    if earlier is None:
        check_quota(player.data.all(), "keys of data", settings.KINGDOM_MAX_DATA_KEYS)
    if player.is_guest:
        _check_guests_room(player, key, size)
    charge_player(player, "data", WRITES_A_MINUTE, MINUTE)
    row = earlier or PlayerData(player=player, key=key)
    row.value, row.revision = request.value, uuid4()
    row.save()
    return present_data(row), earlier is None


@transaction.atomic
def delete_data(caller: Caller, key: str, condition: Condition) -> None:
    if row := _lock(caller, key, condition)[1]:
        row.delete()


def get_data(caller: Caller, key: str) -> Data:
    if row := _find(require_player(caller), key):
        return present_data(row)
    raise not_found("key")


def list_data(caller: Caller, query: PageQuery) -> Slice[DataSummary]:
    return slice_by_pk(require_player(caller).data.defer("value"), query).map(_summarise)


def present_data(row: PlayerData) -> Data:
    return Data(**dict(_summarise(row)), value=row.value)


def _summarise(row: PlayerData) -> DataSummary:
    return DataSummary(key=Id(row.key), etag=f'"{row.revision.hex}"', updated_at=row.updated_at)


def _check_guests_room(player: Player, key: str, size: int) -> None:
    """A guest who has more than the limit keeps it, and may replace a value by one no larger."""
    sizes = dict(player.data.values_list("key", StoredBytes("value")))
    replaced, limit = sizes.pop(key, None) or 0, settings.KINGDOM_MAX_GUEST_DATA_BYTES
    total = size + sum(filter(None, sizes.values()))
    if total > limit and size > replaced:
        detail = f"A guest may store {limit} bytes in all, and this would make {total}."
        raise Problem(Code.QUOTA_REACHED, detail, quota="bytes of data", limit=limit)


def _find(player: Player, key: str) -> PlayerData | None:
    return player.data.filter(key=DataPath.read({"key": key}).key).first()


def _lock(caller: Caller, key: str, condition: Condition) -> tuple[Player, PlayerData | None]:
    require_active(player := lock_player(caller.me))
    row = _find(player, key)

    def names_it(header: str) -> bool:
        is_any = header.strip(' "') == "*"
        return row is not None and (is_any or _summarise(row).etag in read_tags(header))

    must, must_not = condition
    if (must is not None and not names_it(must)) or (must_not and names_it(must_not)):
        detail = "Another device has changed this value; read it again before you store yours."
        raise Problem(Code.PRECONDITION_FAILED, detail)
    return player, row
