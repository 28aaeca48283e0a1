"""Matchmaking."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import IdempotencyKey, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.nodes import Node
from api.graphql.core.shapes import expose, extend
from api.http.permissions import IsPlayer, MayWrite
from games.common.paging import DEFAULT_PAGE_SIZE
from games.matchmaking import tickets
from games.matchmaking.shapes import Ticket, TicketInput

expose(Ticket, TicketInput)

TicketId = Annotated[strawberry.ID, about("The ticket's id.")]


@extend(Ticket)
class TicketNode(Node):
    pass


@strawberry.type
class Query:
    @field("One of the caller's tickets.")
    def ticket(self, info: Info, id: TicketId) -> Ticket | None:
        return tickets.get_ticket(info.context.caller, id)

    @field("The caller's tickets, newest first.", per_item=1)
    def tickets(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Ticket]:
        return Connection.page(partial(tickets.list_tickets, info.context.caller), first, after)


@strawberry.type
class Mutation:
    @field("Ask to be matched with players of similar rating.", IsPlayer)
    def create_ticket(
        self,
        info: Info,
        input: Annotated[TicketInput | None, about("The game to find.")] = None,
        idempotency_key: IdempotencyKey = None,
    ) -> Ticket:
        return tickets.create_ticket(info.context.with_key(idempotency_key), input or TicketInput())

    @field("Cancel a ticket, unless it was matched first.", MayWrite)
    def cancel_ticket(self, info: Info, id: TicketId) -> Ticket:
        return tickets.cancel_ticket(info.context.caller, id)
