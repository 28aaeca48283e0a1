"""Starting and cancelling a tournament. Each change holds the tournament's lock."""

from django.utils import timezone

from games.common.enums import EventType, TournamentStatus
from games.common.errors import Code, Problem
from games.common.locks import lock_row
from games.events import outbox
from games.models import Tournament

UNENDED = (TournamentStatus.WAITING, TournamentStatus.ACTIVE)


def start(tournament_pk: int) -> None:
    """A worker then pairs the first round. Starting again changes nothing."""
    with lock_row(Tournament, tournament_pk) as row:
        if row.status == TournamentStatus.CANCELLED:
            raise refuse_status(row, "start")
        if row.status == TournamentStatus.WAITING:
            if (players := row.entrants.filter(withdrawn_at=None).count()) < 2:
                detail = f"A tournament needs two players to start, and this one has {players}."
                raise Problem(Code.TOO_FEW_PLAYERS, detail, players=players)
            row.status = TournamentStatus.ACTIVE
            _make_due(row)


def cancel(tournament_pk: int) -> None:
    """A worker then aborts its running games. Cancelling again changes nothing."""
    with lock_row(Tournament, tournament_pk) as row:
        if row.status == TournamentStatus.FINISHED:
            raise refuse_status(row, "be cancelled")
        if row.status in UNENDED:
            row.status = TournamentStatus.CANCELLED
            announce(row, EventType.TOURNAMENT_CANCELLED)
            _make_due(row)


def announce(row: Tournament, kind: EventType) -> None:
    players = row.entrants.filter(withdrawn_at=None).order_by("pk").values_list("player", flat=True)
    about = outbox.Details(tournament=str(row.public_id), round=row.round)
    outbox.publish(row.app_id, kind, list(players), about)


def refuse_status(row: Tournament, what: str) -> Problem:
    detail = f"This tournament is {row.status}, so it can't {what}."
    return Problem(Code.TOURNAMENT_NOT_OPEN, detail, status=row.status)


def _make_due(row: Tournament) -> None:
    row.due_at = timezone.now()
    row.save()
