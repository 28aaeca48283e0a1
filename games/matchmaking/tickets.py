"""Asking for a match, reading that request, and taking it back."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from engine.bots import BotLevel
from engine.setup import MIN_SEATS
from games.accounts import access
from games.accounts.callers import Caller
from games.accounts.ownership import require_owned
from games.common.enums import LadderStatus, TicketStatus
from games.common.errors import Code, Problem
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.idempotency.running import create_once
from games.insights.tickets import count_unmatched
from games.ladders.running import TERMS, refuse_status
from games.matchmaking import shapes
from games.matchmaking.matcher import match_tickets
from games.matchmaking.obstacles import is_fast
from games.models import Ladder, Standing, Ticket, Token
from games.ratings import seasons
from games.ratings.earning import require_ratable
from games.rulebook.checks import require_opt_in
from games.tables import quotas

# Whoever asks for a fast game is at their screen now, and won't be for long.
FAST_TICKET_SECONDS = 300
# Time for the matcher to bring bots that are due at the very end of a ticket's life.
BOTS_GRACE_SECONDS = 10


def create_ticket(caller: Caller, request: shapes.TicketInput) -> shapes.Ticket:
    player = caller.me

    def create() -> Ticket:
        ticket = Ticket(app=caller.app, player=player, **request.model_dump(exclude={"ladder"}))
        if request.ladder:
            _enter_ladder(ticket, seasons.find_ladder(caller.app, request.ladder))
        else:
            ticket.skill = getattr(player, "standing", Standing()).mu
        require_opt_in(caller.app, ticket.expansions, "/expansions")
        require_owned(caller.app, ticket.expansions, host=player)
        quotas.check_room(caller.app, [player])
        quotas.count_game(caller)
        ticket.expires_at = timezone.now() + _find_lifetime(ticket)
        ticket.from_own_token = isinstance(caller.credential, Token)
        ticket.save()
        match_tickets.delay_on_commit(caller.app.pk)
        return ticket

    return present_ticket(create_once(caller, Ticket, create, "create_ticket", request))


def _enter_ladder(ticket: Ticket, ladder: Ladder) -> None:
    # GraphQL fills in the default number of seats, so that can't count as given.
    if ticket.seats not in (MIN_SEATS, ladder.seats):
        detail = f"This ladder's games have {ladder.seats} seats; leave this out."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/seats")
    if ladder.status_now is not LadderStatus.OPEN:
        raise refuse_status(ladder, "be entered")
    if ladder.rated:
        require_ratable(ticket.app, ticket.player)
    standing = seasons.find_standing(ladder, ticket.player)
    if standing.disqualified:
        raise Problem(Code.FORBIDDEN, "You have been disqualified from this season.")
    ticket.ladder, ticket.skill = ladder, standing.mu
    for name in TERMS:
        setattr(ticket, name, getattr(ladder, name))


def cancel_ticket(caller: Caller, ticket_id: str) -> shapes.Ticket:
    """A ticket that was matched first stays so, and the answer names its game."""
    ticket = _select(caller).filter(public_id=access.read_id(ticket_id, "ticket"))
    waiting = ticket.filter(status=TicketStatus.WAITING)
    with transaction.atomic():
        count_unmatched(caller.app, waiting.update(status=TicketStatus.CANCELLED))
    return get_ticket(caller, ticket_id)


def get_ticket(caller: Caller, ticket_id: str) -> shapes.Ticket:
    return present_ticket(access.find_own(caller, _select(caller), ticket_id))


def list_tickets(caller: Caller, query: PageQuery) -> Slice[shapes.Ticket]:
    return slice_by_pk(_select(caller), query).map(present_ticket)


def _select(caller: Caller) -> QuerySet[Ticket]:
    tickets = Ticket.objects.filter(app=caller.app).select_related(
        "game", "ladder", "player__standing"
    )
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
        running_scores=row.running_scores,
        ladder=row.ladder.slug if row.ladder else None,
        held_until=row.held_until,
        game=Id(str(row.game.public_id)) if row.game else None,
    )


def _find_lifetime(ticket: Ticket) -> timedelta:
    seconds = settings.KINGDOM_TICKET_SECONDS
    if is_fast(ticket.turn_seconds):
        seconds = min(seconds, FAST_TICKET_SECONDS)
    if ticket.bots_after_seconds is not None and ticket.bots_after_seconds <= seconds:
        seconds = max(seconds, ticket.bots_after_seconds + BOTS_GRACE_SECONDS)
    return timedelta(seconds=seconds)
