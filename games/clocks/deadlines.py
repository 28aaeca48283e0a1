"""When a turn's time is up, and when a game that nobody touches is given up."""

from datetime import datetime, timedelta

from django.conf import settings

from engine.names import Status
from engine.state import replace_at
from games.clocks import timing
from games.clocks.pauses import list_pauses, list_vacations
from games.models import Game, Seat

LEAST_WARNING = timedelta(seconds=3)
MOST_WARNING = timedelta(hours=6)
# Resuming makes every paused game due. A game created at that very moment is missed, so paused
# games are also checked at this interval.
PAUSED_RECHECK_AFTER = timedelta(minutes=5)


def start_clock(game: Game, seat: Seat, now: datetime, *, may_be_paused: bool = True) -> None:
    """Past outages don't concern a turn that begins now, so a running app needs no query."""
    game.clock_started_at, game.extra_seconds = now, 0
    pauses = list_pauses(game, seat) if may_be_paused else list_vacations(game, seat)
    game.deadline = timing.find_end(now, _find_allowance(game, seat), pauses)


def stop_clock(game: Game, seat: Seat, at: datetime) -> None:
    """Take from the seat's bank what its turn took beyond its time."""
    started, seconds = game.clock_started_at, (game.turn_seconds or 0) + game.extra_seconds
    if started and game.banks and (at - started).total_seconds() > seconds:
        over = max(0, timing.count_seconds(started, at, list_pauses(game, seat)) - seconds)
        left = max(0, round(game.banks[seat.number] - over, 3))
        game.banks = list(replace_at(tuple(game.banks), seat.number, left))
    game.clock_started_at = game.deadline = None


def give_back(game: Game, seat: Seat, arrived_at: datetime, now: datetime) -> None:
    """Add the time that a move has waited to its turn. Whole seconds keep most deadlines fixed."""
    # Moves that waited side by side must not each get the same seconds.
    since = max(arrived_at, game.updated_at)
    if game.clock_started_at and round((now - since).total_seconds()) > 0:
        game.extra_seconds += round(timing.count_seconds(since, now, list_pauses(game, seat)))
        game.deadline = find_deadline(game, seat)


def find_deadline(game: Game, seat: Seat) -> datetime | None:
    """When the seat's running clock and its bank are used up. None if it is paused or has none."""
    if game.clock_started_at is None:
        return None
    allowance = _find_allowance(game, seat)
    return timing.find_end(game.clock_started_at, allowance, list_pauses(game, seat))


def _find_allowance(game: Game, seat: Seat) -> timedelta:
    bank = game.banks[seat.number] if game.banks else 0
    return timedelta(seconds=(game.turn_seconds or 0) + game.extra_seconds + bank)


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
