"""Asking for a match, reading that request, and taking it back."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from engine.bots import BotLevel
from games.accounts import access
from games.accounts.access import not_found, read_id
from games.accounts.callers import Caller
from games.common.enums import TicketStatus
from games.common.shapes import Id
from games.matchmaking import shapes
from games.matchmaking.obstacles import is_fast
from games.models import Standing, Ticket, Token
from games.models.standings import FIRST_MU
from games.play import idempotency
from games.rulebook.checks import require_opt_in
from games.runtime.task_queue import send_task
from games.tables import quotas

# Whoever asks for a fast game is at their screen now, and won't be for long.
FAST_TICKET_SECONDS = 300
# Time for the matcher to bring bots that are due at the very end of a ticket's life.
BOTS_GRACE_SECONDS = 10


def create_ticket(caller: Caller, request: shapes.TicketInput) -> Ticket:
    player = access.require_player(caller)

    require_opt_in(caller.app, request.expansions, "/expansions")

    def create() -> Ticket:
        quotas.check_room(caller.app, [player])
        skill = Standing.objects.filter(player=player).values_list("mu", flat=True).first()
        send_task("match_tickets", caller.app.pk)
        return player.tickets.create(
            app=caller.app,
            skill=FIRST_MU if skill is None else skill,
            expires_at=timezone.now() + _find_lifetime(request),
            chose_own_pool=bool(request.pool) and isinstance(caller.credential, Token),
            **dict(request),
        )

    return idempotency.create_once(caller, Ticket, create, "create_ticket", request)


def cancel_ticket(caller: Caller, ticket_id: str) -> Ticket:
    """A ticket that was matched first stays so, and the answer names its game."""
    access.require_writer(caller)
    ticket = find_ticket(caller, ticket_id)
    Ticket.objects.filter(pk=ticket.pk, status=TicketStatus.WAITING).update(
        status=TicketStatus.CANCELLED
    )
    ticket.refresh_from_db()
    return ticket


def select_tickets(caller: Caller) -> QuerySet[Ticket]:
    tickets = Ticket.objects.filter(app=caller.app)
    return tickets if caller.is_app else tickets.filter(player=caller.player)


def find_ticket(caller: Caller, ticket_id: str) -> Ticket:
    try:
        return select_tickets(caller).get(public_id=read_id(ticket_id, "ticket"))
    except Ticket.DoesNotExist:
        raise not_found("ticket") from None


def present_ticket(row: Ticket) -> shapes.Ticket:
    return shapes.Ticket(
        id=Id(str(row.public_id)),
        status=TicketStatus(row.status),
        created_at=row.created_at,
        expires_at=row.expires_at,
        seats=row.seats,
        turn_seconds=row.turn_seconds,
        bots_after_seconds=row.bots_after_seconds,
        bot=BotLevel(row.bot),
        pool=row.pool,
        expansions=row.expansions or None,
        held_until=row.held_until,
        game=Id(str(row.game.public_id)) if row.game else None,
    )


def _find_lifetime(request: shapes.TicketInput) -> timedelta:
    seconds = settings.KINGDOM_TICKET_SECONDS
    if is_fast(request.turn_seconds):
        seconds = min(seconds, FAST_TICKET_SECONDS)
    if request.bots_after_seconds is not None and request.bots_after_seconds <= seconds:
        seconds = max(seconds, request.bots_after_seconds + BOTS_GRACE_SECONDS)
    return timedelta(seconds=seconds)
