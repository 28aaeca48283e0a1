from typing import Annotated

import strawberry
import strawberry_django

from api.graphql.connections import After, Connection, First, connect
from api.graphql.context import Info
from api.graphql.shapes import expose
from engine.names import Status
from games.queries import games
from games.queries.players import get_me
from games.shapes.games import Game, GamesQuery, VersionQuery
from games.shapes.pages import DEFAULT_PAGE_SIZE
from games.shapes.players import App, Scope

expose(Game, App, Scope)


@strawberry.type(description="The caller.")
class Me:
    id: strawberry.ID | None = strawberry.field(
        description="The player's id; null for an app key alone."
    )
    name: str | None = strawberry.field(description="The player's name; null for an app key alone.")
    app: App = strawberry.field(description="The app that the caller belongs to.")
    scope: Scope = strawberry.field(description="What the credential may do.")

    @strawberry_django.field(description="The caller's games, last changed first.")
    def games(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Annotated[
            list[Status] | None, strawberry.argument(description="Only games with one of these.")
        ] = None,
        awaiting_me: Annotated[
            bool | None, strawberry.argument(description="Only games in which it is my turn.")
        ] = False,
    ) -> Connection[Game]:
        awaiting = self.id if awaiting_me else None
        query = {"limit": first, "cursor": after, "status": status, "awaiting": awaiting}
        return connect(games.list_games(info.context.caller, GamesQuery.read(query)), after)


@strawberry.type(description="Reading.")
class Query:
    @strawberry_django.field(description="A game as the caller may see it.")
    def game(
        self,
        info: Info,
        id: Annotated[strawberry.ID, strawberry.argument(description="The game's id.")],
        version: Annotated[
            int | None, strawberry.argument(description="Show it as it stood at this version.")
        ] = None,
    ) -> Game | None:
        return games.find_game(
            info.context.caller, id, VersionQuery.read({"version": version})
        ).show()

    @strawberry_django.field(description="The caller.")
    def me(self, info: Info) -> Me:
        return Me(**dict(get_me(info.context.caller)))
