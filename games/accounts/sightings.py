"""When each player and key was last seen. A process notes it in memory, and stores it later."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from games.accounts.callers import Caller
from games.common.batches import BATCH
from games.models import ApiKey, Player, Sighting

_players: dict[int, datetime] = {}
_keys: dict[int, datetime] = {}


def note(caller: Caller) -> None:
    if caller.player:
        _players[caller.player.pk] = timezone.now()
    if isinstance(caller.credential, ApiKey):
        _keys[caller.credential.pk] = timezone.now()


def store() -> None:
    for pk in _keys.copy():
        if at := _keys.pop(pk, None):
            is_older = Q(last_used_at=None) | Q(last_used_at__lt=at)
            ApiKey.objects.filter(is_older, pk=pk).update(last_used_at=at)
    noted = sorted(_players.copy())
    for start in range(0, len(noted), BATCH):
        times = {pk: at for pk in noted[start : start + BATCH] if (at := _players.pop(pk, None))}
        unerased = Player.objects.filter(pk__in=times).exclude(external_id=None).order_by("pk")
        Sighting.objects.bulk_create(
            [Sighting(pk=pk, at=times[pk]) for pk in unerased.values_list("pk", flat=True)],
            update_conflicts=True,
            unique_fields=["player"],
            update_fields=["at"],
        )


def find_last(player: Player) -> datetime | None:
    stored: Sighting | None = getattr(player, "sighting", None)
    return _players.get(player.pk) or (stored.at if stored else None)


def find_last_use(key: ApiKey) -> datetime | None:
    return _keys.get(key.pk) or key.last_used_at
