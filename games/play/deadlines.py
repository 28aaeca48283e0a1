"""When a turn's time is up, and when a game that nobody touches is given up."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q

from engine.names import Status
from games.models import Game, Outage, Seat
from games.runtime import heartbeats

LEAST_WARNING = timedelta(seconds=3)
MOST_WARNING = timedelta(hours=6)
# Resuming makes every paused game due. A game created at that very moment is missed, so paused
# games are also checked at this interval.
PAUSED_RECHECK_AFTER = timedelta(minutes=5)


Span = tuple[datetime, datetime | None]


def find_deadline(game: Game, seat: Seat, *, may_stop: bool = True) -> datetime | None:
    """When the seat's running clock and its bank are used up. None if it is paused or has none.

    A caller who knows that no outage concerns the clock passes `may_stop=False` to save a query.
    """
    counted = game.clock_started_at
    if counted is None or game.turn_seconds is None:
        return None
    bank = game.banks[seat.number] if game.banks else 0
    deadline = counted + timedelta(seconds=game.turn_seconds + game.extra_seconds + bank)
    for began, ended in _list_outages(game, seat) if may_stop else ():
        if began >= deadline:
            break
        if ended is None:
            return None
        # Outages may overlap, and no second counts twice.
        deadline += max(ended, counted) - max(began, counted)
        counted = max(ended, counted)
    return deadline


def draw_on_bank(game: Game, seat: Seat, now: datetime) -> None:
    """For a clock that stops: take from the seat's bank what its turn took beyond its time."""
    counted = game.clock_started_at
    if not (counted and game.banks and game.turn_seconds):
        return
    over = now - counted - timedelta(seconds=game.turn_seconds + game.extra_seconds)
    if over <= timedelta(0):
        return
    # After an outage, a move can come before the heartbeat that records it, so record it here too.
    # It does no harm if a move that is retried records it twice, since no second counts twice.
    if down_since := heartbeats.find_web_down_since(now):
        Outage.objects.create(began_at=down_since, ended_at=now)
    for began, ended in _list_outages(game, seat):
        until = max(min(ended or now, now), counted)
        over -= until - min(max(began, counted), until)
        counted = until
    left = game.banks[seat.number] - max(0, over.total_seconds())
    game.banks[seat.number] = max(0, round(left, 3))


def _list_outages(game: Game, seat: Seat) -> list[Span]:
    """List the outages that the running clock does not count, in the order of their starts."""
    concerns = Q(app=None, game=None, player=None) | Q(app=game.app_id)
    if game.pk:
        concerns |= Q(game=game.pk, began_at__gte=game.clock_started_at)
    if game.allows_vacations and seat.player_id:
        concerns |= Q(player=seat.player_id)
    is_recent = Q(ended_at=None) | Q(ended_at__gt=game.clock_started_at)
    outages = Outage.objects.filter(concerns, is_recent).order_by("began_at")
    return list(outages.values_list("began_at", "ended_at"))


def find_warning_time(game: Game, turn: int) -> datetime | None:
    """A quarter of the turn before its deadline, unless the player has been warned."""
    if game.deadline is None or game.turn_seconds is None or game.warned_turn == turn:
        return None
    return game.deadline - min(
        max(timedelta(seconds=game.turn_seconds / 4), LEAST_WARNING), MOST_WARNING
    )


def outdates_warning(game: Game, deadline: datetime | None) -> bool:
    """After a pause or a long extension, the player has to be warned of the new deadline."""
    half_a_turn = timedelta(seconds=(game.turn_seconds or 0) / 2)
    return not (deadline and game.deadline and deadline - game.deadline < half_a_turn)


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
