from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, MayWrite
from api.http.views import ApiView
from api.rest.openapi import operation
from games.common.paging import Page, PageQuery
from games.matchmaking.shapes import Ticket, TicketInput
from games.matchmaking.tickets import cancel_ticket, create_ticket, get_ticket, list_tickets


class TicketsView(ApiView):
    @operation("list_tickets", {200: Page[Ticket]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the caller's tickets, newest first."""
        return Response(list_tickets(self.caller, self.read_query(PageQuery)).to_page())

    @operation(
        "create_ticket", {201: Ticket}, body=TicketInput, idempotent=True, permission=IsPlayer
    )
    def post(self, request: Request) -> Response:
        """Ask to be matched with players of similar rating."""
        return Response(create_ticket(self.caller, self.read_body(TicketInput)), 201)


class TicketView(ApiView):
    @operation("get_ticket", {200: Ticket})
    def get(self, request: Request, ticket_id: str) -> Response:
        """Read a ticket."""
        return Response(get_ticket(self.caller, ticket_id))

    @operation("cancel_ticket", {200: Ticket}, permission=MayWrite)
    def delete(self, request: Request, ticket_id: str) -> Response:
        """Cancel a ticket. If it was matched first, the answer says so and names the game."""
        return Response(cancel_ticket(self.caller, ticket_id))
