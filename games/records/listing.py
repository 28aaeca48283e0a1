"""Giving each game that has a record its place in its app's list of records.

A reader who went by the times at which games ended would pass over one that commits late, is
imported, or was sealed. So each game gets its time afterwards, from one transaction at a time for
each app. It is when the game ended, unless the list has got that far already. No two games share
a time, and none is added before another, so a time is all that a reader needs to resume.
"""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from engine.names import ENDED
from games.common.batches import BATCH
from games.common.enums import Visibility
from games.models import App, Game, RecordsHead

TICK = timedelta(microseconds=1)


def list_more(app: App) -> bool:
    """Add a batch of games to the list, and say whether more may be waiting."""
    # On SQLite every transaction takes the write lock, so look before opening one.
    if not _select_unlisted(app).exists():
        return False
    with transaction.atomic():
        head, _ = RecordsHead.objects.select_for_update().get_or_create(app=app)
        # A game that is locked elsewhere is added later, so this never waits for one.
        unlisted = _select_unlisted(app).select_for_update(no_key=True, skip_locked=True)
        games, now = list(unlisted.only("updated_at")[:BATCH]), timezone.now()
        for game in games:
            # An imported game may claim to have ended in the future.
            ended_at = min(game.updated_at, now)
            earliest = head.listed_at + TICK if head.listed_at else ended_at
            game.listed_at = head.listed_at = max(ended_at, earliest)
        _store_times(games)
        head.save()
    return len(games) == BATCH


def find_end(app: App) -> datetime | None:
    return RecordsHead.objects.filter(app=app).values_list("listed_at", flat=True).first()


def unlist(game: Game) -> None:
    """Take a damaged game off the list. Once it is repaired, it is added at the end."""
    Game.objects.filter(pk=game.pk).update(listed_at=None)


def _select_unlisted(app: App) -> QuerySet[Game]:
    ended = app.games.filter(listed_at=None, status__in=sorted(ENDED), damaged_version=None)
    unsealed = ended.exclude(challenge__isnull=False, visibility=Visibility.PRIVATE)
    return unsealed.order_by("updated_at", "pk")


def _store_times(games: list[Game]) -> None:
    """Most games keep the time of their end, which is far cheaper to store."""
    on_time = [game.pk for game in games if game.listed_at == game.updated_at]
    Game.objects.filter(pk__in=on_time).update(listed_at=F("updated_at"))
    late = [game for game in games if game.listed_at != game.updated_at]
    Game.objects.bulk_update(late, ["listed_at"])
