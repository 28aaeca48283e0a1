"""Turning waiting tickets into games."""

import time
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet, Window
from django.db.models.functions import Random, RowNumber
from django.utils import timezone

from games.accounts.callers import lock_players
from games.common.enums import Actor, LadderStatus, Starter, TicketStatus
from games.common.locks import lock_row
from games.insights.tickets import count_groups, count_unmatched
from games.matchmaking.grouping import form_groups
from games.matchmaking.obstacles import Obstacles
from games.models import App, Game, Ladder, Ticket, TicketQueue
from games.play.shapes.options import Options
from games.ratings.earning import Pool, may_be_rated, plays_for_rating
from games.ratings.seasons import fix_starting_ratings
from games.rulebook.setups import SetupInput
from games.runtime import due_work
from games.runtime.jobs import due_job
from games.tables.creating import NewTable, Sitter, open_tables
from games.tables.quotas import list_over_quota

Group = Sequence[Ticket]

# Pools take turns, the smallest first, with this many tables each.
TABLES_AT_ONCE = 25
# After this long the tickets are read again, so that a pool which has filled meanwhile gets a turn.
PASS_SECONDS = 0.5
# A pass reads a random sample of a pool that is larger than this.
MAX_FROM_A_POOL = 500
MAX_IN_A_PASS = 10_000


def _list_apps_with_tickets() -> Iterable[tuple[int]]:
    return (
        Ticket.objects.filter(status=TicketStatus.WAITING).order_by().values_list("app").distinct()
    )


@due_job(TicketQueue, calls=_list_apps_with_tickets)
def match_tickets(app_pk: int) -> None:
    TicketQueue.objects.get_or_create(app_id=app_pk, defaults={"due_at": due_work.ANY_TIME})
    with due_work.claim(TicketQueue.objects.filter(app=app_pk)) as queue:
        if queue:
            # What is left when the lease has half run out goes to the next sweep.
            stop_at = time.monotonic() + due_work.LEASE.total_seconds() / 2
            while _match(queue.app) and time.monotonic() < stop_at:
                pass
            due_work.release(queue)


def _match(app: App) -> bool:
    """Make one pass over the waiting tickets, and say whether another is worth making at once."""
    now, waiting = timezone.now(), Ticket.objects.filter(app=app, status=TicketStatus.WAITING)
    # Lists, and not subqueries, which PostgreSQL plans badly for a table that has just filled.
    expired = list(waiting.filter(expires_at__lte=now).values_list("pk", flat=True)[:MAX_IN_A_PASS])
    if expired:
        with transaction.atomic():
            count_unmatched(app, waiting.filter(pk__in=expired).update(status=TicketStatus.EXPIRED))
    tickets = _sample(waiting.filter(expires_at__gt=now))
    shut_out = [ticket.pk for ticket in tickets if _is_shut_out(app, ticket)]
    waiting.filter(pk__in=shut_out).update(status=TicketStatus.CANCELLED)
    obstacles = Obstacles([ticket.player for ticket in tickets])
    # A player's second ticket for the same kind of game waits until the first is matched.
    pools: defaultdict[object, dict[int, Ticket]] = defaultdict(dict)
    for ticket in filter(obstacles.may_play, tickets):
        clock = ticket.turn_seconds, ticket.bank_seconds or None
        kind = ticket.seats, clock, ticket.pool, ticket.ladder_id, plays_for_rating(app, ticket)
        pools[kind, frozenset(ticket.expansions or ())].setdefault(ticket.player_id, ticket)
    by_size = sorted(pools.values(), key=len)
    turns = deque(form_groups(list(p.values()), now, obstacles.may_meet) for p in by_size)
    stop_at, is_busy = time.monotonic() + PASS_SECONDS, False
    while turns and time.monotonic() < stop_at:
        groups = turns.popleft()
        if batch := list(islice(groups, TABLES_AT_ONCE)):
            is_busy = _seat(app, batch) == TABLES_AT_ONCE or is_busy
            turns.append(groups)
    return is_busy or bool(turns)


def _sample(tickets: QuerySet[Ticket]) -> list[Ticket]:
    """Take a random sample of each pool, and sort it by age.

    Taking only the oldest tickets would let some that can't be matched block their whole pool.
    """
    place = Window(RowNumber(), ["seats", "turn_seconds", "pool", "ladder"], Random().asc())
    chosen = tickets.annotate(place=place).filter(place__lte=MAX_FROM_A_POOL).order_by("place")
    return sorted(
        chosen.select_related("player", "ladder")[:MAX_IN_A_PASS], key=lambda ticket: ticket.pk
    )


def _is_shut_out(app: App, ticket: Ticket) -> bool:
    """Whether its season has ended, or the app has stopped rating guests, since it was made."""
    if ladder := ticket.ladder:
        return ladder.has_ended or (ladder.rated and not may_be_rated(app, ticket.player))
    return False


@transaction.atomic
def _seat(app: App, groups: Sequence[Group]) -> int:
    """Make the games of these groups of one pool, and say how many were made."""
    waiting = Ticket.objects.filter(
        pk__in=[ticket.pk for group in groups for ticket in group], status=TicketStatus.WAITING
    )
    if ladder := groups[0][0].ladder:
        # The lock keeps a game from starting after its season has been found to have none left.
        with lock_row(Ladder, ladder.pk) as row:
            if row.status_now is not LadderStatus.OPEN:
                waiting.update(status=TicketStatus.CANCELLED)
    locked = waiting.select_for_update(no_key=True).order_by("pk")
    ready = set(locked.values_list("player", flat=True))
    players = lock_players(*(ticket.player for group in groups for ticket in group))
    # Such a ticket must not block the others for ever.
    if unfit := [*list_over_quota(app, players), *(p for p in players if not p.is_active)]:
        waiting.filter(player__in=unfit).update(status=TicketStatus.CANCELLED)
        ready -= {player.pk for player in unfit}
    # A group in which anything has changed since it was read is left for the next pass.
    obstacles = Obstacles(players)
    groups = [g for g in groups if {t.player_id for t in g} <= ready and obstacles.may_seat(g)]
    seated = [ticket for group in groups for ticket in group]
    if ladder and ladder.rated:
        fix_starting_ratings(ladder, [ticket.player for ticket in seated])
    pool = Pool(app, seated)
    tables = [_plan_table(app, group, rated=pool.is_rated(group)) for group in groups]
    games = open_tables(tables, Actor.SYSTEM)
    for group, opened in zip(groups, games, strict=True):
        matched = Ticket.objects.filter(pk__in=[ticket.pk for ticket in group])
        matched.update(status=TicketStatus.MATCHED, game=opened.game)
    count_groups(app, groups)
    return len(games)


def _plan_table(app: App, group: Group, *, rated: bool) -> NewTable:
    first = min(group, key=lambda ticket: ticket.pk)
    bots = [Sitter(bot=first.bot)] * (first.seats - len(group))
    options = Options(starter=Starter.RANDOM, turn_seconds=first.turn_seconds, rated=rated)
    game = Game(app=app, matched=True, bank_seconds=first.bank_seconds, **dict(options))
    # Anyone could count the gold on the board, so this wish need not split a pool.
    game.running_scores = any(ticket.running_scores for ticket in group)
    if first.ladder:
        game.ladder, game.season = first.ladder.slug, first.ladder.season
        game.visibility = first.ladder.get_visibility(app)
    return NewTable(
        game,
        [*(Sitter(ticket.player) for ticket in group), *bots],
        SetupInput(expansions=first.expansions),
    )
