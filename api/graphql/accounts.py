"""The app, the caller, players and their tokens."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.cost import LOAD_COST, costs
from api.graphql.core.permissions import (
    IsPlayer,
    ManagesApp,
    ManagesPlayers,
    ReadsApp,
    ReadsPlayers,
)
from api.graphql.core.shapes import expose, extend
from api.graphql.play import GamesOrder, Statuses, UpdatedAfter, connect_games
from api.http.permissions import OwnsAccount
from games.accounts import players
from games.accounts.apps import change_settings, get_settings
from games.accounts.shapes import (
    App,
    AppSettings,
    AppSettingsInput,
    Me,
    PlayerChanges,
    PlayerDetails,
    PlayerInput,
    PlayersQuery,
    ProfileChanges,
    Token,
    TokenInput,
)
from games.accounts.tokens import issue_token, revoke_tokens
from games.common.paging import DEFAULT_PAGE_SIZE
from games.play.shapes.games import Game

expose(App, AppSettings, AppSettingsInput, Token, TokenInput)
expose(Me, PlayerDetails, PlayerInput, PlayerChanges, ProfileChanges)


@extend(Me)
class MeEdges:
    @strawberry.field(
        description="The caller's games, newest first.", metadata=costs(per_item=LOAD_COST)
    )
    def games(
        self,
        root: Me,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Statuses = None,
        awaiting_me: Annotated[bool | None, about("Only where it is my turn.")] = False,
        invited_me: Annotated[bool | None, about("Only where I am invited.")] = False,
        order: GamesOrder = None,
        updated_after: UpdatedAfter = None,
    ) -> Connection[Game]:
        awaiting, invited = root.id if awaiting_me else None, root.id if invited_me else None
        return connect_games(
            info,
            first,
            after,
            status=status,
            awaiting=awaiting,
            invited=invited,
            order=order,
            updated_after=updated_after,
        )


@strawberry.type
class Query:
    @strawberry.field(description="The caller.")
    def me(self, info: Info) -> Me:
        return players.get_me(info.context.caller)

    @strawberry.field(description="One of the app's players.")
    def player(self, info: Info, id: PlayerId) -> PlayerDetails | None:
        return players.get_player(info.context.caller, id)

    @strawberry.field(
        description="For an app key alone: its players, newest first.",
        metadata=costs(per_item=1),
        permission_classes=[ReadsPlayers],
    )
    def players(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        banned: Annotated[bool | None, about("Only the banned, or only the others.")] = None,
    ) -> Connection[PlayerDetails]:
        listed = partial(players.list_players, info.context.caller)
        return Connection.page(listed, first, after, PlayersQuery, banned=banned)

    @strawberry.field(
        description="For an app key alone: its settings.", permission_classes=[ReadsApp]
    )
    def app(self, info: Info) -> AppSettings:
        return get_settings(info.context.caller.app)


@strawberry.type
class Mutation:
    @strawberry.mutation(
        description="For an app key alone: change its settings.", permission_classes=[ManagesApp]
    )
    def change_app(
        self, info: Info, input: Annotated[AppSettingsInput, about("The changes.")]
    ) -> AppSettings:
        change_settings(info.context.caller.app, input)
        return get_settings(info.context.caller.app)

    @strawberry.mutation(
        description="Change your profile. A backend's player gets a new name only from it.",
        permission_classes=[IsPlayer],
    )
    def change_me(self, info: Info, input: Annotated[ProfileChanges, about("The changes.")]) -> Me:
        if input.name:
            OwnsAccount().check(info.context.caller)
        return players.change_me(info.context.caller, input)

    @strawberry.mutation(
        description="For an app key alone: change a player, or make a guest a full player.",
        permission_classes=[ManagesPlayers],
    )
    def change_player(
        self, info: Info, id: PlayerId, input: Annotated[PlayerChanges, about("The changes.")]
    ) -> PlayerDetails:
        return players.change_player(info.context.caller, id, input)

    @strawberry.mutation(
        description="For an app key alone: create or replace a player.",
        permission_classes=[ManagesPlayers],
    )
    def put_player(
        self,
        info: Info,
        id: PlayerId,
        input: Annotated[PlayerInput, about("The player's details.")],
    ) -> PlayerDetails:
        return players.put_player(info.context.caller, id, input)[0]

    @strawberry.mutation(
        description="For an app key alone: issue a token for a player.",
        permission_classes=[ManagesPlayers],
    )
    def issue_token(
        self,
        info: Info,
        player_id: PlayerId,
        input: Annotated[TokenInput | None, about("The token's options.")] = None,
    ) -> Token:
        return issue_token(info.context.caller, player_id, input or TokenInput())

    @strawberry.mutation(
        description="For an app key alone: revoke a player's tokens. Always true.",
        permission_classes=[ManagesPlayers],
    )
    def revoke_tokens(self, info: Info, player_id: PlayerId) -> bool:
        revoke_tokens(info.context.caller, player_id)
        return True
