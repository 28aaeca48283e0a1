"""Sending again the work that rows say is overdue, whatever became of its message."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from games.challenges.running import follow_bots_version
from games.common.enums import TicketStatus
from games.events.deliveries import select_due
from games.events.sequencing import sequence_all
from games.models import Advice, Challenge, DailyChallenge, Game, Ticket, Work, statements
from games.play.bots import list_queued_searches
from games.play.journal import TASK_RESEND_AFTER
from games.runtime.task_queue import send_unless_backed_up
from games.tournaments import rounds

# Stuck work is still tried now and then, so that deploying a fix is enough to free it.
STUCK_RETRY_AFTER = timedelta(minutes=10)
# Each of these messages sets one idle search process to work on the whole queue.
SEARCHES_PROMPTED = 4
BATCH = 500


def sweep() -> None:
    follow_bots_version()
    now = timezone.now()
    deliveries = select_due(now).filter(webhook__leased_until__lte=now)
    advice = Advice.objects.filter(due_at__lte=now)
    tickets = Ticket.objects.filter(status=TicketStatus.WAITING)
    contests: dict[str, QuerySet[Any]] = {
        "set_daily_challenge": DailyChallenge.objects.filter(due_at__lte=now),
        "run_challenge": Challenge.objects.filter(due_at__lte=now),
        "run_tournament": rounds.select_due(now),
    }
    send_unless_backed_up(
        *((task, pk) for pk, task in _postpone_overdue_games(now).items()),
        *((Work.BOT_TURN, pk) for pk in list_queued_searches(SEARCHES_PROMPTED)),
        *(
            ("deliver", pk)
            for pk in deliveries.values_list("webhook", flat=True).distinct()[:BATCH]
        ),
        *((f"give_{kind}s",) for kind in advice.values_list("kind", flat=True).distinct()),
        *(("match_tickets", pk) for pk in tickets.values_list("app", flat=True).distinct()),
        *(
            (task, pk)
            for task, rows in contests.items()
            for pk in rows.values_list("pk", flat=True)
        ),
    )
    sequence_all()


def _postpone_overdue_games(now: datetime) -> dict[int, str]:
    # On SQLite every write takes the one lock, so look first.
    if not Game.objects.filter(due_at__lte=now).exists():
        return {}
    return statements.postpone_overdue_games(now, now + TASK_RESEND_AFTER, now + STUCK_RETRY_AFTER)
