"""Ending a season on time, and starting the next one."""

import calendar
import itertools
from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engine.names import Status
from games.accounts.callers import lock_app
from games.clocks.rechecks import recheck
from games.common.enums import EventType, LadderStatus, TicketStatus
from games.common.errors import Code, Problem
from games.common.locks import lock_row
from games.common.time_zones import load_zone
from games.events import outbox
from games.models import App, Game, Ladder
from games.ratings import ranks
from games.runtime import due_work
from games.runtime.jobs import due_job
from games.tables.leaving import call_off

# How often a season that has ended looks whether its last games have ended too.
CLOSING_CHECK = timedelta(seconds=2)
# What tickets copy from their ladder.
TERMS = ("seats", "turn_seconds", "bank_seconds", "expansions", "running_scores")
_CARRIED_OVER = ("name", *TERMS, "rated", "visibility", "repeats_from", "time_zone")


@due_job(Ladder, leased=Q(status=LadderStatus.CLOSING), is_contest=True)
def run_ladder(ladder_pk: int) -> None:
    with due_work.claim(Ladder.objects.filter(pk=ladder_pk)) as ladder:
        if ladder is None:
            return
        running = Game.objects.filter(
            app=ladder.app_id,
            ladder=ladder.slug,
            season=ladder.season,
            status__in=[Status.ACTIVE, Status.SCORING],
        )
        if ladder.status == LadderStatus.OPEN and _close(ladder):
            # From now on, a vacation stops none of their clocks.
            recheck(running.filter(status=Status.ACTIVE))
        # A damaged game would never end by itself.
        for game_pk in running.filter(damaged_version__isnull=False).values_list("pk", flat=True):
            call_off(game_pk)
        with lock_row(Ladder, ladder_pk) as row:
            if row.status == LadderStatus.CLOSING and not running.exists():
                ranks.freeze_table(row)
                row.status = LadderStatus.FINISHED
                announce(row, EventType.LADDER_FINISHED)
            row.due_at, row.failures = _find_next_step(row), 0
            row.save()


@transaction.atomic
def _close(ladder: Ladder) -> bool:
    """False if the season is not to be closed now."""
    lock_app(ladder.app)
    with lock_row(Ladder, ladder.pk) as row:
        if (row.status, row.status_now) != (LadderStatus.OPEN, LadderStatus.CLOSING):
            return False
        row.status = LadderStatus.CLOSING
        row.save()
        cancel_tickets(row)
        if row.repeats_from and row.is_newest:
            fields = {name: getattr(row, name) for name in _CARRIED_OVER}
            ends_at = find_next_end(row.repeats_from, timezone.now(), row.time_zone)
            fields |= {"starts_at": row.ends_at, "ends_at": ends_at}
            start_next_season(row.app, row.slug, fields)
    return True


def _find_next_step(row: Ladder) -> datetime | None:
    return {
        LadderStatus.OPEN: row.ends_at,
        LadderStatus.CLOSING: timezone.now() + CLOSING_CHECK,
    }.get(LadderStatus(row.status))


def start_next_season(app: App, slug: str, fields: dict[str, Any]) -> Ladder:
    earlier = app.ladders.filter(slug=slug)
    earlier.filter(is_newest=True).update(is_newest=False)
    season = earlier.count() + 1
    return app.ladders.create(slug=slug, season=season, due_at=fields["ends_at"], **fields)


def find_next_end(first: datetime, now: datetime, zone: str = "UTC") -> datetime:
    """The day and time that `first` has in the zone, or the last day of a shorter month."""
    if first > now:
        return first
    end, local, today = first, first.astimezone(load_zone(zone)), now.astimezone(load_zone(zone))
    months = itertools.count(12 * today.year + today.month - 1)
    while end <= now:
        year, month = divmod(next(months), 12)
        day = min(local.day, calendar.monthrange(year, month + 1)[1])
        end = local.replace(year, month + 1, day).astimezone(UTC)
    return end


def cancel_tickets(ladder: Ladder) -> None:
    ladder.tickets.filter(status=TicketStatus.WAITING).update(status=TicketStatus.CANCELLED)


def announce(row: Ladder, kind: EventType) -> None:
    outbox.publish(row.app_id, kind, [], outbox.Details(ladder=row.slug, season=row.season))


def refuse_status(row: Ladder, what: str) -> Problem:
    detail = f"This ladder is {row.status_now}, so it can't {what}."
    return Problem(Code.LADDER_NOT_OPEN, detail, status=row.status_now)
