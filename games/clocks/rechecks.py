"""Having workers look at clocks again, after something has stopped or restarted them."""

from celery import shared_task
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.names import Status
from games.common.batches import BATCH
from games.models import Game
from games.runtime.tasks import Task


@shared_task(base=Task)
def recheck_clocks(app_pk: int | None, after_pk: int = 0) -> None:
    """Make the sweep look at each game that has a clock: a batch now, and the rest in tasks.

    This only hurries matters: a game's own check counts every pause before anyone times out. So
    a game that is locked just now is skipped, and a task may be lost.
    """
    games = Game.objects.filter(app=app_pk) if app_pk else Game.objects.all()
    games = games.filter(due_at__isnull=False, status=Status.ACTIVE, turn_seconds__isnull=False)
    pks = list(games.filter(pk__gt=after_pk).order_by("pk").values_list("pk", flat=True)[:BATCH])
    recheck(games.filter(pk__in=pks))
    if len(pks) == BATCH:
        recheck_clocks.delay_on_commit(app_pk, pks[-1])


def recheck(games: QuerySet[Game]) -> None:
    """Make the work of these games due now."""
    pks = list(games.values_list("pk", flat=True))
    for start in range(0, len(pks), BATCH):
        with transaction.atomic():
            batch = games.filter(pk__in=pks[start : start + BATCH])
            unlocked = batch.select_for_update(no_key=True, skip_locked=True).values("pk")
            Game.objects.filter(pk__in=unlocked).update(due_at=timezone.now())
