"""The caller, players, guests and tokens."""

from typing import Annotated

import strawberry
import strawberry_django

from api import callers
from api.graphql.arguments import PlayerId, about
from api.graphql.connections import After, Connection, First, connect
from api.graphql.context import Info
from api.graphql.games import Statuses, connect_games
from api.graphql.shapes import expose
from games.queries.players import get_me, get_player, list_players
from games.shapes.apps import App
from games.shapes.games import Game
from games.shapes.pages import DEFAULT_PAGE_SIZE, PageQuery
from games.shapes.players import (
    Guest,
    GuestInput,
    PlayerDetails,
    PlayerInput,
    Scope,
    Token,
    TokenInput,
)
from games.usecases import guests, players
from games.usecases.erasure import erase_player

expose(App, PlayerDetails, Token, Guest, PlayerInput, TokenInput)


@strawberry.type(description="The caller.")
class Me:
    id: strawberry.ID | None = strawberry.field(
        description="The player's id; null for an app key alone."
    )
    name: str | None = strawberry.field(description="The player's name; null for an app key alone.")
    app: App = strawberry.field(description="The app that the caller belongs to.")
    scope: Scope = strawberry.field(description="What the credential may do.")
    guest: bool = strawberry.field(description="Whether the player signed up as a guest.")

    @strawberry_django.field(description="The caller's games, last changed first.")
    def games(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Statuses = None,
        awaiting_me: Annotated[bool | None, about("Only where it is my turn.")] = False,
        invited_me: Annotated[bool | None, about("Only where I am invited.")] = False,
    ) -> Connection[Game]:
        awaiting, invited = self.id if awaiting_me else None, self.id if invited_me else None
        return connect_games(info, first, after, status=status, awaiting=awaiting, invited=invited)


@strawberry.type
class Query:
    @strawberry_django.field(description="The caller.")
    def me(self, info: Info) -> Me:
        return Me(**dict(get_me(info.context.caller)))

    @strawberry_django.field(description="One of the app's players.")
    def player(self, info: Info, id: PlayerId) -> PlayerDetails | None:
        return get_player(info.context.caller, id)

    @strawberry_django.field(description="For an app key alone: its players, newest first.")
    def players(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[PlayerDetails]:
        query = PageQuery.read({"limit": first, "cursor": after})
        return connect(list_players(info.context.caller, query), after)


@strawberry.type
class Mutation:
    @strawberry_django.mutation(
        description="With no credential: become a guest of an app that allows it."
    )
    def sign_up(
        self,
        info: Info,
        app: Annotated[strawberry.ID, about("The app's public id.")],
        name: Annotated[str, about("The name that other players see.")],
    ) -> Guest:
        return callers.admit_guest(info.context.visit, GuestInput.read({"app": app, "name": name}))

    @strawberry_django.mutation(
        description="For a guest: get a fresh token. The old one stays good."
    )
    def renew_token(self, info: Info) -> Token:
        return guests.renew_token(info.context.caller)

    @strawberry_django.mutation(description="Revoke the token that this is sent with. Always true.")
    def revoke_token(self, info: Info) -> bool:
        players.revoke_own_token(info.context.caller)
        return True

    @strawberry_django.mutation(description="For an app key alone: create or replace a player.")
    def put_player(
        self,
        info: Info,
        id: PlayerId,
        input: Annotated[PlayerInput, about("The player's details.")],
    ) -> PlayerDetails:
        return players.put_player(info.context.caller, id, input)[0]

    @strawberry_django.mutation(description="For an app key alone: issue a token for a player.")
    def issue_token(
        self,
        info: Info,
        player_id: PlayerId,
        input: Annotated[TokenInput | None, about("The token's options.")] = None,
    ) -> Token:
        return players.issue_token(info.context.caller, player_id, input or TokenInput())

    @strawberry_django.mutation(
        description="For an app key alone: revoke a player's tokens. Always true."
    )
    def revoke_tokens(self, info: Info, player_id: PlayerId) -> bool:
        players.revoke_tokens(info.context.caller, player_id)
        return True

    @strawberry_django.mutation(description="For an app key alone: erase a player. Always true.")
    def erase_player(self, info: Info, id: PlayerId) -> bool:
        erase_player(info.context.caller, id)
        return True
