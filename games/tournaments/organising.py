"""What an app does with its tournaments."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.accounts.callers import Caller, lock_app
from games.accounts.erased_ids import find_holders
from games.common.enums import Actor
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.locks import lock_row
from games.events.disqualifying import publish_disqualification
from games.idempotency.running import create_once
from games.models import App, Player, Tournament
from games.models.tournaments import Ranking
from games.rulebook.checks import check_setup
from games.tournaments import shapes, status
from games.tournaments.entering import withdraw_entrant
from games.tournaments.reading import find_tournament, get_tournament
from games.tournaments.rounds import run_tournament
from games.tournaments.standings import note_change, store_ranking

LONGEST_WAIT = timedelta(days=366)


def create_tournament(caller: Caller, request: shapes.TournamentInput) -> shapes.Tournament:
    create = partial(add_tournament, caller.app, request)
    row = create_once(caller, Tournament, create, "create_tournament", request)
    return get_tournament(caller, str(row.public_id))


@transaction.atomic
def add_tournament(app: App, request: shapes.TournamentInput) -> Tournament:
    check_setup(app, request.setup)
    now = timezone.now()
    if request.starts_at and not now < request.starts_at <= now + LONGEST_WAIT:
        detail = "A tournament starts in the future, within a year; or leave this out."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/starts_at")
    unended = lock_app(app).tournaments.filter(status__in=status.UNENDED)
    check_quota(unended, "tournaments that have not ended", settings.KINGDOM_MAX_CONTESTS)
    row = app.tournaments.create(
        **request.model_dump(exclude={"setup"}),
        setup=request.setup.to_json() if request.setup else None,
        due_at=request.starts_at,
    )
    Ranking.objects.create(tournament=row)
    return row


def start_tournament(caller: Caller, tournament_id: str) -> shapes.Tournament:
    row = find_tournament(caller, tournament_id)
    status.start(row.pk)
    run_tournament.delay_on_commit(row.pk)
    return get_tournament(caller, tournament_id)


def cancel_tournament(caller: Caller, tournament_id: str) -> shapes.Tournament:
    row = find_tournament(caller, tournament_id)
    status.cancel(row.pk)
    run_tournament.delay_on_commit(row.pk)
    return get_tournament(caller, tournament_id)


def disqualify_player(caller: Caller, tournament_id: str, player_id: str) -> shapes.Tournament:
    row = find_tournament(caller, tournament_id)
    disqualify(row, player_id, Actor.APP)
    return get_tournament(caller, tournament_id)


def find_entered(tournament: Tournament, player_id: str) -> list[Player]:
    """Those of its entrants who have had this id."""
    holders = find_holders(tournament.app, player_id, pointer="/player")
    entries = tournament.entrants.filter(player__in=holders).select_related("player")
    if not entries:
        raise Problem(Code.NOT_FOUND, "This player has not entered.", pointer="/player")
    return [entry.player for entry in entries]


def disqualify(tournament: Tournament, player_id: str, by: Actor) -> list[Player]:
    """They forfeit a running game. Their opponents keep their points. Gives whom it took out."""
    disqualified = []
    with lock_row(Tournament, tournament.pk) as row:
        for player in find_entered(row, player_id):
            if row.entrants.filter(player=player, disqualified=False).update(disqualified=True):
                withdraw_entrant(row, player, by)
                publish_disqualification(player, player_id, {"tournament": str(row.public_id)})
                disqualified.append(player)
        note_change([row.pk])
    # So that the very next reader sees the new ranks.
    store_ranking(row)
    return disqualified
