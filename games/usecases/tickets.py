"""Asking for a match, and taking that back."""

from django.db import transaction

from games import access, idempotency, present, wake
from games.access import Caller
from games.models import Standing, Ticket
from games.models.standings import FIRST_MU
from games.shapes import tickets as shapes
from games.shapes.tickets import TicketStatus
from games.usecases import quotas


@transaction.atomic
def create_ticket(caller: Caller, request: shapes.TicketInput) -> shapes.Ticket:
    """A repeat under the same idempotency key gets the same ticket, as it stands now."""
    player, record = access.require_player(caller), None
    if caller.idempotency_key is not None:
        record, is_first = idempotency.claim(caller, "create_ticket", request)
        if not is_first:
            return present.ticket(Ticket.objects.get(pk=record.ticket_pk or 0))
    quotas.check_room(caller.app, [player])
    skill = Standing.objects.filter(player=player).values_list("mu", flat=True).first()
    ticket = player.tickets.create(
        app=caller.app, skill=FIRST_MU if skill is None else skill, **dict(request)
    )
    if record:
        record.ticket_pk = ticket.pk
        record.save(update_fields=["ticket_pk"])
    wake.send_task("match_tickets", caller.app.pk)
    return present.ticket(ticket)


def cancel_ticket(caller: Caller, ticket_id: str) -> shapes.Ticket:
    """A ticket that was matched first stays so, and the answer names its game."""
    access.require_writer(caller)
    ticket = access.find_ticket(caller, ticket_id)
    Ticket.objects.filter(pk=ticket.pk, status=TicketStatus.WAITING).update(
        status=TicketStatus.CANCELLED
    )
    ticket.refresh_from_db()
    return present.ticket(ticket)
