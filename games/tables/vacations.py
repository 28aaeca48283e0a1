"""Stopping a player's clocks while they are away."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from games.accounts.access import require_player
from games.accounts.callers import Caller, lock_player, require_active
from games.clocks.rechecks import recheck
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.models import Game, Player
from games.runtime.rates import DAY, charge_player
from games.tables.shapes import Vacation, VacationInput

YEAR = timedelta(days=365)
# Each change may add an entry to the log of each of the player's games.
CHANGES_A_DAY, VACATIONS_A_YEAR = 10, 100


def get_vacation(caller: Caller) -> Vacation:
    player = Player.objects.get(pk=require_player(caller).pk)
    left = _find_time_left(caller, player).total_seconds()
    return Vacation(until=player.away_until, seconds_left=max(0, int(left)))


def set_vacation(caller: Caller, request: VacationInput) -> Vacation:
    """Begin one now, or move the end of the one that is running."""
    if not timezone.now() < request.until < timezone.now() + YEAR:
        detail = "A vacation ends in the future, within a year."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/until")
    _end_at(caller, request.until)
    return get_vacation(caller)


def end_vacation(caller: Caller) -> None:
    _end_at(caller, None)


def _end_at(caller: Caller, until: datetime | None) -> None:
    with transaction.atomic():
        require_active(player := lock_player(caller.me))
        if until == player.away_until:
            return
        now = timezone.now()
        if not player.vacations.filter(ended_at__gt=now).update(ended_at=until or now) and until:
            recent = player.vacations.filter(ended_at__gt=now - YEAR)
            check_quota(recent, "vacations a year", VACATIONS_A_YEAR)
            player.vacations.create(began_at=now, ended_at=until)
        is_longer = until and until > (player.away_until or now)
        if is_longer and _find_time_left(caller, player) < timedelta(0):
            days = caller.app.vacation_days
            detail = f"This would be more than the {days} days of vacation that a year allows."
            raise Problem(Code.QUOTA_REACHED, detail, quota="days of vacation", limit=days)
        if until:
            charge_player(player, "vacations", CHANGES_A_DAY, DAY)
        Player.objects.filter(pk=player.pk).update(vacation_until=until)
    # Games are locked before players, so this can't be in the same transaction.
    recheck(
        Game.objects.filter(
            pk__in=player.seats.values("game"), awaiting=player, deadline__isnull=False
        )
    )


def _find_time_left(caller: Caller, player: Player) -> timedelta:
    since, left = timezone.now() - YEAR, timedelta(days=caller.app.vacation_days)
    for vacation in player.vacations.filter(ended_at__gt=since):
        left -= vacation.ended_at - max(vacation.began_at, since)
    return left
