"""Running a tournament. Each step is one transaction, which finds out if it is still needed."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from random import SystemRandom

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from engine.names import ENDED, Status
from games.accounts.callers import lock_players
from games.common.enums import Actor, EventType, TournamentStatus, Visibility
from games.common.errors import Problem
from games.common.locks import lock_row
from games.models import Block, Game, Pairing, Player, Tournament
from games.play.shapes.options import Options
from games.ratings import earning
from games.rulebook.setups import SetupInput, draw_board
from games.runtime import due_work
from games.runtime.jobs import due_job
from games.tables.creating import NewTable, Sitter, open_tables
from games.tables.leaving import call_off
from games.tournaments import status
from games.tournaments.look_ahead import Tables
from games.tournaments.pairing import Contender, pair_round
from games.tournaments.points import WIN
from games.tournaments.settling import settle
from games.tournaments.standings import note_change, store_ranking, sum_results
from games.tournaments.status import announce

TABLES_AT_ONCE = 25


def select_with_work() -> QuerySet[Tournament]:
    """Select the tournaments that have work to do, so that no move needs to notify one."""
    unsettled = Pairing.objects.filter(tournament=OuterRef("pk"), points=None)
    return Tournament.objects.filter(
        ~Q(status=TournamentStatus.ACTIVE) | ~Exists(unsettled) | Exists(_select_idle(unsettled))
    )


@due_job(
    Tournament,
    calls=lambda: due_work.select_due(select_with_work()).values_list("pk"),
    leased=~Q(status=TournamentStatus.WAITING),
    is_contest=True,
)
def run_tournament(tournament_pk: int) -> None:
    with due_work.claim(Tournament.objects.filter(pk=tournament_pk)) as tournament:
        if tournament is None:
            return
        # What is left when the lease has half run out goes to the next sweep.
        stop_at = time.monotonic() + due_work.LEASE.total_seconds() / 2
        while time.monotonic() < stop_at and _take_step(tournament):
            tournament.refresh_from_db()
        with lock_row(Tournament, tournament_pk) as row:
            is_over = row.status not in status.UNENDED and not row.pairings.filter(points=None)
            due_work.release(row, due_at=None if is_over else timezone.now())


def _take_step(tournament: Tournament) -> bool:
    """False if there is nothing to do for now."""
    unsettled = tournament.pairings.filter(points=None)
    if tournament.status == TournamentStatus.WAITING:
        _start_on_time(tournament)
    elif unsettled.filter(game=None).exists():
        _seat_players(tournament)
    elif idle := _select_idle(unsettled).order_by("table").first():
        _settle_table(idle)
    elif tournament.status == TournamentStatus.CANCELLED:
        stopped = tournament.games.filter(status=Status.ACTIVE).first()
        if stopped:
            call_off(stopped.pk)
        return stopped is not None
    elif tournament.status == TournamentStatus.ACTIVE and not unsettled.exists():
        _end_round(tournament)
    else:
        return False
    return True


def _select_idle(unsettled: QuerySet[Pairing]) -> QuerySet[Pairing]:
    """Select the pairings whose game is not running: not made yet, ended, damaged or deleted."""
    running = Game.objects.filter(public_id=OuterRef("game"), damaged_version=None)
    return unsettled.exclude(Exists(running.exclude(status__in=ENDED)))


def _start_on_time(tournament: Tournament) -> None:
    try:
        status.start(tournament.pk)
    except Problem:
        status.cancel(tournament.pk)


def _end_round(tournament: Tournament) -> None:
    """Pair outside the lock, and store that only if nobody else has meanwhile."""
    _withdraw_unratable(tournament)
    store_ranking(tournament)
    field = _list_contenders(tournament) if tournament.round < tournament.rounds else []
    rounds_after = tournament.rounds - tournament.round - 1
    tables = (
        pair_round(field, tournament.seats, SystemRandom(), rounds_after) if len(field) > 1 else []
    )
    with lock_row(Tournament, tournament.pk) as row:
        if (row.status, row.round) != (TournamentStatus.ACTIVE, tournament.round):
            return
        if tables:
            _begin_round(row, tables)
        else:
            row.status = TournamentStatus.FINISHED
        row.save()
        announce(row, EventType.ROUND_STARTED if tables else EventType.TOURNAMENT_FINISHED)


def _withdraw_unratable(tournament: Tournament) -> None:
    """The app may have stopped rating guests since they entered."""
    if tournament.rated and tournament.round < tournament.rounds:
        entered = tournament.entrants.filter(withdrawn_at=None).select_related("player")
        barred = [e.pk for e in entered if not earning.may_be_rated(tournament.app, e.player)]
        entered.filter(pk__in=barred).update(withdrawn_at=timezone.now())


def _list_contenders(tournament: Tournament) -> list[Contender]:
    entered = tournament.entrants.filter(withdrawn_at=None)
    entrant_of, results = dict(entered.values_list("player", "pk")), sum_results(tournament)
    avoided = defaultdict(set)
    blocks = Block.objects.filter(blocker__in=entrant_of, blocked__in=entrant_of)
    for pair in blocks.values_list("blocker", "blocked"):
        for one, other in (pair, pair[::-1]):
            avoided[entrant_of[one]].add(entrant_of[other])
    return [
        Contender(pk, so.points, tuple(so.met), so.byes, tuple(so.seats), frozenset(avoided[pk]))
        for pk, so in ((pk, results[pk]) for pk in entrant_of.values())
    ]


def _begin_round(row: Tournament, tables: Tables) -> None:
    row.round += 1
    row.round_setup = draw_board(row.app, SetupInput.read(row.setup or {})).to_json()
    Pairing.objects.bulk_create(
        Pairing(tournament=row, entrant_id=entrant, round=row.round, table=number, seat=seat)
        for number, table in enumerate(tables, 1)
        for seat, entrant in enumerate(table)
    )


def _seat_players(tournament: Tournament) -> None:
    """Make the next tables. Quotas of games don't apply, and whoever is left alone has a bye."""
    with lock_row(Tournament, tournament.pk) as row:
        unseated = row.pairings.filter(points=None, game=None).order_by("table", "seat")
        numbers = unseated.order_by("table").values_list("table", flat=True).distinct()
        places = unseated.filter(table__in=list(numbers[:TABLES_AT_ONCE]))
        players = lock_players(*Player.objects.filter(entries__pairings__in=places))
        active = [player for player in players if player.is_active]
        present = Q(entrant__player__in=active, entrant__withdrawn_at=None)
        (places.exclude(present) if row.status == TournamentStatus.ACTIVE else places).delete()
        tables = []
        for number, group in groupby(places.select_related("entrant__player"), lambda p: p.table):
            if len(table := list(group)) > 1:
                tables.append(_plan_table(row, table))
            else:
                places.filter(table=number).update(points=WIN, is_walkover=True)
                note_change([row.pk])
        open_tables(tables, Actor.SYSTEM)


def _plan_table(row: Tournament, places: Sequence[Pairing]) -> NewTable:
    options = Options(turn_seconds=row.turn_seconds, rated=row.rated, visibility=Visibility.PUBLIC)
    game = Game(app=row.app, tournament=row, round=row.round, hints=False, **dict(options))
    game.bank_seconds, game.running_scores = row.bank_seconds, row.running_scores
    for seat, place in enumerate(places):
        Pairing.objects.filter(pk=place.pk).update(game=game.public_id, seat=seat)
    sitters = [Sitter(place.entrant.player) for place in places]
    return NewTable(game, sitters, SetupInput.read(row.round_setup))


def _settle_table(one: Pairing) -> None:
    """For a game that was aborted, damaged or deleted. Scoring settles the others."""
    with lock_row(Tournament, one.tournament_id) as row:
        game = row.games.filter(public_id=str(one.game_id)).first()
        if game is None or game.status in ENDED:
            settle(row.pairings.filter(round=one.round, table=one.table, points=None), game)
        elif game.damaged_version is not None:
            call_off(game.pk)
