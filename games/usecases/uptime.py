"""Which roles are alive. While no web process is, nobody can move, so that time is an outage."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.names import Status
from games.models import Game, Outage, Pulse

WEB, WORKER, SCHEDULER = "web", "worker", "scheduler"
WEB_PULSE_SECONDS = 1
SILENCE = timedelta(seconds=5)


@transaction.atomic
def pulse(role: str) -> None:
    row, _ = Pulse.objects.select_for_update().get_or_create(
        role=role, defaults={"at": timezone.now()}
    )
    now = timezone.now()
    if role == WEB and now - row.at > SILENCE:
        Outage.objects.create(began_at=row.at, ended_at=now)
        review_clocks(Game.objects.all())
    row.at = max(row.at, timezone.now())
    row.save()


def is_web_down() -> bool:
    return Pulse.objects.filter(role=WEB, at__lt=timezone.now() - SILENCE).exists()


def review_clocks(games: QuerySet[Game]) -> None:
    """Make the sweep look at each of these games that has a clock. Locks go in id order."""
    timed = games.filter(due_at__isnull=False, status=Status.ACTIVE, turn_seconds__isnull=False)
    locked = timed.select_for_update(no_key=True).order_by("pk").values("pk")
    Game.objects.filter(pk__in=locked).update(due_at=timezone.now())
