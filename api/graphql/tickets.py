"""Matchmaking."""

from typing import Annotated

import strawberry
import strawberry_django

from api.graphql.arguments import IdempotencyKey, about
from api.graphql.connections import After, Connection, First, connect
from api.graphql.context import Info
from api.graphql.shapes import expose
from games.queries.tickets import get_ticket, list_tickets
from games.shapes.pages import DEFAULT_PAGE_SIZE, PageQuery
from games.shapes.tickets import Ticket, TicketInput
from games.usecases.tickets import cancel_ticket, create_ticket

expose(Ticket, TicketInput)

TicketId = Annotated[strawberry.ID, about("The ticket's id.")]


@strawberry.type
class Query:
    @strawberry_django.field(description="One of the caller's tickets.")
    def ticket(self, info: Info, id: TicketId) -> Ticket | None:
        return get_ticket(info.context.caller, id)

    @strawberry_django.field(description="The caller's tickets, newest first.")
    def tickets(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[Ticket]:
        query = PageQuery.read({"limit": first, "cursor": after})
        return connect(list_tickets(info.context.caller, query), after)


@strawberry.type
class Mutation:
    @strawberry_django.mutation(description="Ask to be matched with players of similar rating.")
    def create_ticket(
        self,
        info: Info,
        input: Annotated[TicketInput | None, about("The game to find.")] = None,
        idempotency_key: IdempotencyKey = None,
    ) -> Ticket:
        return create_ticket(info.context.with_key(idempotency_key), input or TicketInput())

    @strawberry_django.mutation(description="Cancel a ticket, unless it was matched first.")
    def cancel_ticket(self, info: Info, id: TicketId) -> Ticket:
        return cancel_ticket(info.context.caller, id)
