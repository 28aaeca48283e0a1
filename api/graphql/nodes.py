"""Finding a game or a ticket by its id alone, as Relay does to fetch one again."""

from typing import Annotated, Any

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.nodes import Node
from games.common.errors import Code, Problem
from games.matchmaking.tickets import get_ticket
from games.play.reading import get_game


@strawberry.type
class Query:
    @field(
        "A game or a ticket. Null if there is none that the caller may see.",
        loads=2,
        graphql_type=Node | None,
    )
    def node(self, info: Info, id: Annotated[strawberry.ID, about("Its id.")]) -> Any:
        caller = info.context.anyone
        for find in (get_game, get_ticket):
            try:
                return find(caller, id)
            except Problem as problem:
                if problem.code is not Code.NOT_FOUND:
                    raise
        return None
