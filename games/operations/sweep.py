"""Sending a task for all work that is due, whatever became of its first message."""

from collections.abc import Iterable
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db.models import OuterRef, QuerySet, Subquery

from games.challenges.creating import set_daily_challenge
from games.challenges.running import follow_bots_version, run_challenge
from games.coach.advice import advise
from games.common.enums import TicketStatus
from games.events.bulk_changes import continue_bulk_change
from games.events.deliveries import deliver
from games.events.sequencing import sequence_all
from games.ladders.running import run_ladder
from games.matchmaking.matcher import match_tickets
from games.models import (
    Advice,
    BulkChange,
    Challenge,
    DailyChallenge,
    Delivery,
    Game,
    Ladder,
    Ticket,
    Voiding,
    Webhook,
    Work,
)
from games.models.tournaments import Ranking
from games.moderation.sanctions import lift_expired, select_expired
from games.moderation.voiding import continue_voiding
from games.play.bots import play_bot_turn, run_searches
from games.push.queueing import queue_notifications, select_behind
from games.push.sending import select_waiting, send_notifications
from games.runtime import broker
from games.runtime.due_work import select_due
from games.runtime.tasks import Task
from games.scoring.tasks import score_game
from games.tables.timeouts import check_clock
from games.tournaments import rounds
from games.tournaments.standings import update_ranking

BATCH = 500
# Each of these messages sets one idle search process to work on the whole queue.
SEARCHES_PROMPTED = 4
MAX_BACKLOG = 100


@shared_task(base=Task)
def sweep() -> None:
    follow_bots_version()
    games = select_due(Game.objects.all())
    # A subquery for each endpoint, so that the database never reads a whole backlog.
    first_due = select_due(Delivery.objects.filter(webhook=OuterRef("pk"))).values("pk")[:1]
    endpoints = Webhook.objects.alias(first_due=Subquery(first_due)).filter(first_due__isnull=False)
    _send(play_bot_turn, games.filter(work=Work.BOT_TURN).values_list("pk"))
    _send(run_searches, [() for _ in games.filter(work=Work.SEARCH)[:SEARCHES_PROMPTED]])
    _send(score_game, games.filter(work=Work.SCORING).values_list("pk"))
    _send(check_clock, games.filter(work=Work.CLOCK).values_list("pk"))
    _send(deliver, select_due(endpoints).values_list("pk"))
    _send(continue_bulk_change, select_due(BulkChange.objects.all()).values_list("pk"))
    _send(advise, _list_distinct(select_due(Advice.objects.all()), "kind"))
    _send(match_tickets, _list_distinct(Ticket.objects.filter(status=TicketStatus.WAITING), "app"))
    _send(set_daily_challenge, select_due(DailyChallenge.objects.all()).values_list("pk"))
    _send(run_challenge, select_due(Challenge.objects.all()).values_list("pk"))
    _send(rounds.run_tournament, select_due(rounds.select_with_work()).values_list("pk"))
    _send(update_ranking, select_due(Ranking.objects.all()).values_list("pk"))
    _send(run_ladder, select_due(Ladder.objects.all()).values_list("pk"))
    _send(lift_expired, select_expired().values_list("pk"))
    _send(continue_voiding, select_due(Voiding.objects.all()).values_list("pk"))
    sequence_all()
    _send(queue_notifications, select_due(select_behind()).values_list("pk"))
    _send(send_notifications, [() for _ in select_due(select_waiting())[:1]])


def _list_distinct(rows: QuerySet[Any], field: str) -> Any:
    return rows.order_by().values_list(field).distinct()


def _send(task: Any, arguments: Any) -> None:
    batch: Iterable[tuple[object, ...]] = list(arguments[:BATCH])
    if batch and not _is_backed_up(task):
        for one in batch:
            task.delay(*one)


def _is_backed_up(task: Any) -> bool:
    """Whether the task's queue is so long that it must hold the same messages already.

    The default queue needs no check. The sweep itself comes through that queue, so workers have
    taken every message that was sent to it earlier.
    """
    route = settings.CELERY_TASK_ROUTES.get(task.name)
    if not (route and settings.REDIS_URL):
        return False
    queue = settings.KINGDOM_REDIS_PREFIX + route["queue"]
    waiting = broker.attempt(lambda: broker.get_redis().llen(queue))
    return isinstance(waiting, int) and waiting >= MAX_BACKLOG
