"""When each player was last seen. A process notes it in memory, and stores it now and then."""

from datetime import datetime

from django.utils import timezone

from games.common.batches import BATCH
from games.models import Player, Sighting

_unstored: dict[int, datetime] = {}


def note(player: Player) -> None:
    _unstored[player.pk] = timezone.now()


def store() -> None:
    noted = sorted(_unstored.copy())
    for start in range(0, len(noted), BATCH):
        times = {pk: at for pk in noted[start : start + BATCH] if (at := _unstored.pop(pk, None))}
        unerased = Player.objects.filter(pk__in=times).exclude(external_id=None).order_by("pk")
        Sighting.objects.bulk_create(
            [Sighting(pk=pk, at=times[pk]) for pk in unerased.values_list("pk", flat=True)],
            update_conflicts=True,
            unique_fields=["player"],
            update_fields=["at"],
        )


def find_last(player: Player) -> datetime | None:
    stored: Sighting | None = getattr(player, "sighting", None)
    return _unstored.get(player.pk) or (stored.at if stored else None)
