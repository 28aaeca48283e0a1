"""Times that no turn clock counts."""

from celery import shared_task
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from engine.names import Status
from games.common.batches import BATCH
from games.models import App, Game, Outage
from games.runtime.tasks import Task


def select_pauses(app: object) -> QuerySet[Outage]:
    """The app's pause, if its clocks stand still."""
    return Outage.objects.filter(Q(app=app), ended_at=None)


def set_paused(app: App, *, paused: bool) -> None:
    """Stop or restart all clocks of a locked app. Workers then log it in each game."""
    running = select_pauses(app)
    if paused == running.exists():
        return
    if paused:
        app.pauses.create(began_at=timezone.now())
    else:
        running.update(ended_at=timezone.now())
    recheck_clocks(app.pk)


@shared_task(base=Task)
def recheck_clocks(app_pk: int | None, after_pk: int = 0) -> None:
    """Make the sweep look at each game that has a clock: a batch now, and the rest in tasks.

    This only hurries matters: a game's own check counts every outage before anyone times out. So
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
