"""When each player, key and access token was last seen. It is kept in memory at first."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from games.accounts.callers import Caller
from games.common.batches import BATCH
from games.insights.players import note_visit, store_visits
from games.models import ApiKey, Player, Sighting, Token

_players: dict[int, datetime] = {}
_uses: dict[tuple[type[ApiKey | Token], str], datetime] = {}


def note(caller: Caller) -> None:
    if caller.player:
        _players[caller.player.pk] = now = timezone.now()
        note_visit(caller.player, now.date())
    used = caller.credential
    if isinstance(used, ApiKey) or (isinstance(used, Token) and used.is_access_token):
        _uses[type(used), used.digest] = timezone.now()


def store() -> None:
    for model, digest in _uses.copy():
        if at := _uses.pop((model, digest), None):
            is_older = Q(last_used_at=None) | Q(last_used_at__lt=at)
            model.objects.filter(is_older, digest=digest).update(last_used_at=at)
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
    store_visits()


def find_last(player: Player) -> datetime | None:
    stored: Sighting | None = getattr(player, "sighting", None)
    return _players.get(player.pk) or (stored.at if stored else None)


def find_last_use(used: ApiKey | Token) -> datetime | None:
    return _uses.get((type(used), used.digest)) or used.last_used_at
