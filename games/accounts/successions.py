"""Which players are one person who has started afresh, as far as the limit on pairs must know."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Player, Succession

# The limit looks back one day, and a game that an erasure ends is scored a little after it.
KEPT = timedelta(days=2)


def note_succession(old: Player, new: Player) -> None:
    """The new player also succeeds all whom the old one did."""
    since = dict(old.predecessors.values_list("predecessor", "created_at"))
    if _has_played_rated(old, KEPT):
        since[old.pk] = timezone.now()
    Succession.objects.bulk_create(
        Succession(predecessor_id=pk, successor=new, created_at=time)
        for pk, time in since.items()
        if pk != new.pk and not new.predecessors.filter(predecessor=pk).exists()
    )


def has_results(player: Player, within: timedelta) -> bool:
    return _has_played_rated(player, within) or player.predecessors.exists()


def select_expired() -> QuerySet[Succession]:
    return Succession.objects.filter(created_at__lt=timezone.now() - KEPT)


def _has_played_rated(player: Player, within: timedelta) -> bool:
    since = timezone.now() - within
    return player.seats.filter(game__rated=True, game__updated_at__gt=since).exists()
