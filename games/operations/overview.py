"""How the service is doing, for the admin's front page, `/readyz` and `/metrics`."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Max, Model, Q, QuerySet
from django.utils import timezone

from engine.names import ActionType, Status
from games.common.enums import ReportStatus
from games.models import (
    Delivery,
    Game,
    LogEntry,
    Pause,
    Report,
    Webhook,
    Work,
)
from games.models.due_work import FAILURES_UNTIL_STUCK
from games.runtime.jobs import JOBS

OVERDUE = timedelta(seconds=30)
# An index on the log's time would slow every move, so only this many newest rows are searched.
_NEWEST_ENTRIES = 100_000
_MOST_DELIVERIES = 100_000


class Overview(NamedTuple):
    games_running: int
    games_waiting: int
    actions_last_minute: int
    stuck_games: int
    stuck_contests: int
    damaged_games: int
    overdue_deliveries: int
    failing_webhooks: int
    open_reports: int
    paused_apps: int


def take_overview() -> Overview:
    now = timezone.now()
    unfinished = Game.objects.filter(due_at__isnull=False)
    newest = LogEntry.objects.aggregate(pk=Max("pk"))["pk"] or 0
    actions = LogEntry.objects.filter(pk__gt=newest - _NEWEST_ENTRIES, type__in=ActionType)
    overdue = Delivery.objects.filter(webhook__in=Webhook.objects.all(), due_at__lt=now - OVERDUE)
    return Overview(
        games_running=unfinished.exclude(status=Status.WAITING).count(),
        games_waiting=unfinished.filter(status=Status.WAITING).count(),
        actions_last_minute=actions.filter(at__gte=now - timedelta(minutes=1)).count(),
        stuck_games=select_stuck(Game.objects.all()).count(),
        stuck_contests=sum(_count_stuck(job.models[0]) for job in JOBS if job.is_contest),
        damaged_games=select_damaged(Game.objects.all()).count(),
        overdue_deliveries=overdue[:_MOST_DELIVERIES].count(),
        failing_webhooks=Webhook.objects.filter(
            failing_since__isnull=False, deleted_at=None
        ).count(),
        open_reports=select_open_reports().count(),
        paused_apps=Pause.objects.filter(ended_at=None).count(),
    )


def _count_stuck(model: type[Model]) -> int:
    rows = model._meta.base_manager
    return rows.filter(due_at__isnull=False, failures__gte=FAILURES_UNTIL_STUCK).count()


def select_open_reports() -> QuerySet[Report]:
    """The moderators' queue, oldest first."""
    return Report.objects.filter(status=ReportStatus.OPEN).order_by("pk")


def select_stuck(games: QuerySet[Game]) -> QuerySet[Game]:
    """Games whose work keeps failing, or should have been done a while ago."""
    long_ago = timezone.now() - OVERDUE
    return games.filter(
        Q(failures__gte=FAILURES_UNTIL_STUCK)
        | Q(work__in=[Work.BOT_TURN, Work.SEARCH, Work.SCORING], updated_at__lt=long_ago)
        | Q(due_at__lt=long_ago)
        | Q(deadline__lt=long_ago),
        due_at__isnull=False,
        damaged_version=None,
    )


def select_damaged(games: QuerySet[Game]) -> QuerySet[Game]:
    """Games that are set aside, and that nobody has aborted."""
    return games.filter(damaged_version__isnull=False).exclude(status=Status.ABORTED)
