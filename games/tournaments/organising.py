"""What an app does with its tournaments."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from games.accounts import access
from games.accounts.callers import Caller, lock_app
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.models import Tournament
from games.models.tournaments import Ranking
from games.play import idempotency
from games.rulebook.checks import check_setup
from games.tournaments import shapes, status
from games.tournaments.reading import get_tournament
from games.tournaments.rounds import run_tournament

LONGEST_WAIT = timedelta(days=366)


def create_tournament(caller: Caller, request: shapes.TournamentInput) -> shapes.Tournament:
    check_setup(caller.app, request.setup)

    def create() -> Tournament:
        now = timezone.now()
        if request.starts_at and not now < request.starts_at <= now + LONGEST_WAIT:
            detail = "A tournament starts in the future, within a year; or leave this out."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/starts_at")
        unended = lock_app(caller.app).tournaments.filter(status__in=status.UNENDED)
        check_quota(unended, "tournaments that have not ended", settings.KINGDOM_MAX_CONTESTS)
        row = caller.app.tournaments.create(
            **request.model_dump(exclude={"setup"}),
            setup=request.setup.to_json() if request.setup else None,
            due_at=request.starts_at,
        )
        Ranking.objects.create(tournament=row)
        return row

    row = idempotency.run_once(caller, Tournament, create, "create_tournament", request)
    return get_tournament(caller, str(row.public_id))


def start_tournament(caller: Caller, tournament_id: str) -> shapes.Tournament:
    row = access.find_own(caller, Tournament.objects.all(), tournament_id)
    status.start(row.pk)
    run_tournament.delay_on_commit(row.pk)
    return get_tournament(caller, tournament_id)


def cancel_tournament(caller: Caller, tournament_id: str) -> shapes.Tournament:
    row = access.find_own(caller, Tournament.objects.all(), tournament_id)
    status.cancel(row.pk)
    run_tournament.delay_on_commit(row.pk)
    return get_tournament(caller, tournament_id)
