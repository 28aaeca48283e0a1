"""Matchmaking."""

from datetime import datetime
from typing import Annotated

import strawberry
import strawberry_django
from django.db.models import QuerySet
from strawberry import auto

from api.graphql.core.arguments import IdempotencyKey, about
from api.graphql.core.connections import Connection, connect_rows
from api.graphql.core.context import Info
from api.graphql.core.nodes import Node
from api.graphql.core.shapes import expose, model_type
from engine.bots import BotLevel
from engine.names import Expansion
from games import models
from games.common.enums import TicketStatus
from games.matchmaking import shapes
from games.matchmaking.shapes import TicketInput
from games.matchmaking.tickets import cancel_ticket, create_ticket, find_ticket, select_tickets

expose(TicketInput, TicketStatus, BotLevel)

TicketId = Annotated[strawberry.ID, about("The ticket's id.")]


@model_type(models.Ticket, shapes.Ticket)
class Ticket(Node):
    id: strawberry.ID = strawberry_django.field(field_name="public_id")
    status: TicketStatus
    created_at: auto
    expires_at: auto
    seats: auto
    turn_seconds: auto
    bots_after_seconds: auto
    bot: BotLevel
    pool: auto
    held_until: datetime | None = strawberry_django.field(
        select_related=["player__standing"], only=["status", "player__standing__next_match_at"]
    )

    @strawberry_django.field(only=["expansions"])
    def expansions(self, root: models.Ticket) -> list[Expansion] | None:
        return [Expansion(name) for name in root.expansions or ()] or None

    # Named `game` in Python, the optimizer would take it for the relation and expect a type.
    @strawberry_django.field(name="game", select_related=["game"], only=["game__public_id"])
    def matched_game(self, root: models.Ticket) -> strawberry.ID | None:
        return strawberry.ID(str(root.game.public_id)) if root.game else None


@strawberry.type
class Query:
    @strawberry_django.field(graphql_type=Ticket | None, description="One of the caller's tickets.")
    def ticket(self, info: Info, id: TicketId) -> models.Ticket:
        return find_ticket(info.context.caller, id)

    @connect_rows(Connection[Ticket], "The caller's tickets, newest first.")
    def tickets(self, info: Info) -> QuerySet[models.Ticket]:
        return select_tickets(info.context.caller)


@strawberry.type
class Mutation:
    @strawberry.mutation(
        graphql_type=Ticket, description="Ask to be matched with players of similar rating."
    )
    def create_ticket(
        self,
        info: Info,
        input: Annotated[TicketInput | None, about("The game to find.")] = None,
        idempotency_key: IdempotencyKey = None,
    ) -> models.Ticket:
        return create_ticket(info.context.with_key(idempotency_key), input or TicketInput())

    @strawberry.mutation(
        graphql_type=Ticket, description="Cancel a ticket, unless it was matched first."
    )
    def cancel_ticket(self, info: Info, id: TicketId) -> models.Ticket:
        return cancel_ticket(info.context.caller, id)
