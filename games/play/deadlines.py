"""When a turn's time is up, and when a game that nobody touches is given up."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q

from engine.names import Status
from games.models import Game, Outage

LEAST_WARNING = timedelta(seconds=3)
MOST_WARNING = timedelta(hours=6)
# Resuming makes every paused game due. A game created at that very moment is missed, so paused
# games are also checked at this interval.
PAUSED_RECHECK_AFTER = timedelta(minutes=5)


def find_deadline(game: Game) -> datetime | None:
    """The running clock's end, with outages given back. None if it is paused or there is none."""
    counted = game.clock_started_at
    if counted is None or game.turn_seconds is None:
        return None
    deadline = counted + timedelta(seconds=game.turn_seconds + game.extra_seconds)
    concerns = Q(app=None, game=None) | Q(app=game.app_id)
    if game.pk:
        concerns |= Q(game=game.pk, began_at__gte=counted)
    outages = Outage.objects.filter(concerns, Q(ended_at=None) | Q(ended_at__gt=counted))
    for began, ended in outages.order_by("began_at").values_list("began_at", "ended_at"):
        if began >= deadline:
            break
        if ended is None:
            return None
        # An app's pause and an outage of the service may overlap, and no second counts twice.
        deadline += max(ended, counted) - max(began, counted)
        counted = max(ended, counted)
    return deadline


def find_warning_time(game: Game, turn: int) -> datetime | None:
    """A quarter of the turn before its deadline, unless the player has been warned."""
    if game.deadline is None or game.turn_seconds is None or game.warned_turn == turn:
        return None
    return game.deadline - min(
        max(timedelta(seconds=game.turn_seconds / 4), LEAST_WARNING), MOST_WARNING
    )


def find_expiry(game: Game) -> datetime | None:
    """When a table that never fills, or a game without a clock, is aborted."""
    if game.status == Status.WAITING:
        return game.created_at + timedelta(seconds=settings.KINGDOM_TABLE_SECONDS)
    if game.status == Status.ACTIVE and game.turn_seconds is None:
        return game.updated_at + timedelta(seconds=settings.KINGDOM_IDLE_SECONDS)
    return None


def find_next_check(game: Game, turn: int, now: datetime) -> datetime | None:
    if game.clock_started_at:
        return find_warning_time(game, turn) or game.deadline or now + PAUSED_RECHECK_AFTER
    return find_expiry(game)
