"""Asking for a match, reading that request, and taking it back."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from engine.bots import BotLevel
from games.accounts import access
from games.accounts.callers import Caller
from games.accounts.ownership import require_owned
from games.common.enums import TicketStatus
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.matchmaking import shapes
from games.matchmaking.matcher import match_tickets
from games.matchmaking.obstacles import is_fast
from games.models import Standing, Ticket, Token
from games.models.standings import FIRST_MU
from games.play import idempotency
from games.rulebook.checks import require_opt_in
from games.tables import quotas

# Whoever asks for a fast game is at their screen now, and won't be for long.
FAST_TICKET_SECONDS = 300
# Time for the matcher to bring bots that are due at the very end of a ticket's life.
BOTS_GRACE_SECONDS = 10


def create_ticket(caller: Caller, request: shapes.TicketInput) -> shapes.Ticket:
    player = caller.me

    require_opt_in(caller.app, request.expansions, "/expansions")

    require_owned(caller.app, request.expansions, host=player)

    def create() -> Ticket:
        quotas.check_room(caller.app, [player])
        quotas.count_game(caller)
        skill = Standing.objects.filter(player=player).values_list("mu", flat=True).first()
        match_tickets.delay_on_commit(caller.app.pk)
        return player.tickets.create(
            app=caller.app,
            skill=FIRST_MU if skill is None else skill,
            expires_at=timezone.now() + _find_lifetime(request),
            chose_own_pool=bool(request.pool) and isinstance(caller.credential, Token),
            **dict(request),
        )

    return present_ticket(idempotency.run_once(caller, Ticket, create, "create_ticket", request))


def cancel_ticket(caller: Caller, ticket_id: str) -> shapes.Ticket:
    """A ticket that was matched first stays so, and the answer names its game."""
    ticket = _select(caller).filter(public_id=access.read_id(ticket_id, "ticket"))
    ticket.filter(status=TicketStatus.WAITING).update(status=TicketStatus.CANCELLED)
    return get_ticket(caller, ticket_id)


def get_ticket(caller: Caller, ticket_id: str) -> shapes.Ticket:
    return present_ticket(access.find_own(caller, _select(caller), ticket_id))


def list_tickets(caller: Caller, query: PageQuery) -> Slice[shapes.Ticket]:
    return slice_by_pk(_select(caller), query).map(present_ticket)


def _select(caller: Caller) -> QuerySet[Ticket]:
    tickets = Ticket.objects.filter(app=caller.app).select_related("game", "player__standing")
    return tickets if caller.is_app else tickets.filter(player=caller.player)


def present_ticket(row: Ticket) -> shapes.Ticket:
    return shapes.Ticket(
        id=Id(str(row.public_id)),
        status=TicketStatus(row.status),
        created_at=row.created_at,
        expires_at=row.expires_at,
        seats=row.seats,
        turn_seconds=row.turn_seconds,
        bank_seconds=row.bank_seconds,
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
