"""Turning waiting tickets into games."""

from collections import defaultdict
from collections.abc import Sequence

from celery import shared_task
from django.db import transaction
from django.utils import timezone

from games.accounts.callers import lock_players
from games.common.enums import Actor, Starter, TicketStatus
from games.common.errors import Problem
from games.matchmaking.grouping import form_groups
from games.matchmaking.obstacles import Obstacles
from games.models import App, Game, Ticket, TicketQueue
from games.play.shapes.options import Options
from games.ratings.earning import may_be_rated
from games.rulebook.setups import SetupInput
from games.runtime import due_work
from games.runtime.tasks import Task
from games.tables.creating import Sitter, open_table


@shared_task(base=Task)
def match_tickets(app_pk: int) -> None:
    TicketQueue.objects.get_or_create(app_id=app_pk, defaults={"due_at": due_work.ANY_TIME})
    with due_work.claim(TicketQueue.objects.filter(app=app_pk)) as queue:
        if queue:
            _match(queue.app)
            due_work.release(queue)


def _match(app: App) -> None:
    now, waiting = timezone.now(), Ticket.objects.filter(app=app, status=TicketStatus.WAITING)
    waiting.filter(expires_at__lte=now).update(status=TicketStatus.EXPIRED)
    # A player's second ticket for the same kind of game waits until the first is matched.
    pools: defaultdict[object, dict[int, Ticket]] = defaultdict(dict)
    obstacles = Obstacles(waiting.values("player"))
    for ticket in filter(obstacles.may_play, waiting.select_related("player").order_by("pk")):
        kind = ticket.seats, ticket.turn_seconds, ticket.pool, _is_rated(app, ticket)
        pools[kind, frozenset(ticket.expansions or ())].setdefault(ticket.player_id, ticket)
    for pool in pools.values():
        for group in form_groups(list(pool.values()), now, obstacles.may_meet):
            _seat(app, group)


def _is_rated(app: App, ticket: Ticket) -> bool:
    return ticket.turn_seconds is not None and may_be_rated(app, ticket.player)


def _seat(app: App, group: Sequence[Ticket]) -> None:
    tickets = Ticket.objects.filter(
        pk__in=[ticket.pk for ticket in group], status=TicketStatus.WAITING
    )
    first = min(group, key=lambda ticket: ticket.pk)
    bots = [Sitter(bot=first.bot)] * (first.seats - len(group))
    # Players who choose their pool choose their opponents.
    is_arranged = any(ticket.chose_own_pool for ticket in group)
    options = Options(
        starter=Starter.RANDOM,
        turn_seconds=first.turn_seconds,
        rated=_is_rated(app, first) and not bots and not is_arranged,
    )
    try:
        with transaction.atomic():
            # One that was cancelled or matched since it was read leaves the others for next time.
            pks = list(
                tickets.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True)
            )
            if len(pks) < len(group):
                return
            if not Obstacles(lock_players(*(t.player for t in group))).may_seat(group):
                return
            tickets.update(status=TicketStatus.MATCHED)
            sitters = [*(Sitter(ticket.player) for ticket in group), *bots]
            game = open_table(
                Game(app=app, matched=True, **dict(options)),
                sitters,
                SetupInput(expansions=first.expansions),
                Actor.SYSTEM,
            ).game
            Ticket.objects.filter(pk__in=pks).update(game=game)
    except Problem as problem:
        # A player's quota was lowered under their ticket. It must not block the others for ever.
        tickets.filter(player__external_id=str(problem.params.get("player"))).update(
            status=TicketStatus.CANCELLED
        )
