"""Joining a tournament, and withdrawing from it."""

from contextlib import suppress

from django.conf import settings
from django.utils import timezone

from engine.errors import Refusal
from engine.names import Status
from games.accounts.callers import Caller, lock_player, require_active
from games.accounts.ownership import require_owned
from games.common.enums import Actor, TournamentStatus
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.locks import lock_row
from games.models import Player, Tournament
from games.play.locking import lock_game
from games.ratings.earning import require_ratable
from games.tables.leaving import resign_seat
from games.tournaments import shapes
from games.tournaments.reading import find_tournament, get_tournament
from games.tournaments.standings import note_change
from games.tournaments.status import UNENDED, refuse_status


def join(caller: Caller, tournament_id: str) -> shapes.Tournament:
    """Joining again changes nothing."""
    player = caller.me
    with lock_row(Tournament, find_tournament(caller, tournament_id).pk) as row:
        require_active(player := lock_player(player))
        entered = row.entrants.filter(withdrawn_at=None)
        if not entered.filter(player=player).exists():
            if row.status != TournamentStatus.WAITING:
                raise refuse_status(row, "be joined")
            if row.entrants.filter(player=player, disqualified=True).exists():
                raise Problem(Code.FORBIDDEN, "You have been disqualified from this tournament.")
            if entered.count() >= row.max_players:
                detail = f"This tournament has all of its {row.max_players} players."
                raise Problem(Code.TOURNAMENT_FULL, detail, max_players=row.max_players)
            if row.rated:
                require_ratable(caller.app, player)
            require_owned(caller.app, (row.setup or {}).get("expansions"), host=player)
            own = player.entries.filter(withdrawn_at=None, tournament__status__in=UNENDED)
            check_quota(own, "tournaments at once", settings.KINGDOM_MAX_TOURNAMENTS_PER_PLAYER)
            row.entrants.update_or_create(player=player, defaults={"withdrawn_at": None})
            note_change([row.pk])
    return get_tournament(caller, tournament_id)


def leave(caller: Caller, tournament_id: str) -> shapes.Tournament:
    """Once it has started there is no way back, and a running game is resigned."""
    player = caller.me
    with lock_row(Tournament, find_tournament(caller, tournament_id).pk) as row:
        if row.status == TournamentStatus.WAITING:
            row.entrants.filter(player=player, withdrawn_at=None).delete()
        elif row.status == TournamentStatus.ACTIVE:
            withdraw_entrant(row, player, caller.actor)
        note_change([row.pk])
    return get_tournament(caller, tournament_id)


def withdraw_entrant(locked: Tournament, player: Player, by: Actor) -> None:
    running = player.seats.filter(game__tournament=locked, game__status=Status.ACTIVE)
    for seat in running.filter(game__damaged_version=None):
        with lock_game(seat.game_id) as journal, suppress(Refusal):
            resign_seat(journal, seat, by)
    locked.entrants.filter(player=player, withdrawn_at=None).update(withdrawn_at=timezone.now())
