"""The app, the caller, players and their tokens."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.cost import GAME_COST
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose, extend
from api.graphql.play import (
    EndedBy,
    GamesOrder,
    OfLadder,
    OfScenario,
    Statuses,
    UpdatedAfter,
    connect_games,
)
from api.http.permissions import (
    IsPlayer,
    ManagesApp,
    ManagesPlayers,
    OwnsAccount,
    ReadsApp,
    ReadsPlayers,
)
from games.accounts import players
from games.accounts.apps import change_own_app, get_settings
from games.accounts.shapes.apps import App, AppSettings, AppSettingsInput
from games.accounts.shapes.players import (
    Me,
    PlayerChanges,
    PlayerDetails,
    PlayerInput,
    PlayersQuery,
    ProfileChanges,
)
from games.accounts.shapes.sessions import Token, TokenInput
from games.accounts.tokens import issue_token, revoke_tokens
from games.common.paging import DEFAULT_PAGE_SIZE
from games.moderation import shielding
from games.play.shapes.games import Game

expose(App, AppSettings, AppSettingsInput, Token, TokenInput)
expose(Me, PlayerDetails, PlayerInput, PlayerChanges, ProfileChanges)


@extend(Me)
class MeEdges:
    @field("The caller's games, newest first.", per_item=GAME_COST)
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
        ladder: OfLadder = None,
        scenario: OfScenario = None,
        end_reason: EndedBy = None,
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
            ladder=ladder,
            scenario=scenario,
            end_reason=end_reason,
        )


@strawberry.type
class Query:
    @field("The caller.")
    def me(self, info: Info) -> Me:
        return players.get_me(info.context.caller)

    @field("One of the app's players.")
    def player(self, info: Info, id: PlayerId) -> PlayerDetails | None:
        return players.get_player(info.context.anyone, id)

    @field("For an app key alone: its players, newest first.", ReadsPlayers, per_item=1)
    def players(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        banned: Annotated[bool | None, about("Only the banned, or only the others.")] = None,
    ) -> Connection[PlayerDetails]:
        listed = partial(players.list_players, info.context.caller)
        return Connection.page(listed, first, after, PlayersQuery, banned=banned)

    @field("For an app key alone: its settings.", ReadsApp)
    def app(self, info: Info) -> AppSettings:
        return get_settings(info.context.caller.app)


@strawberry.type
class Mutation:
    @field("For an app key alone: change its settings.", ManagesApp)
    def change_app(
        self, info: Info, input: Annotated[AppSettingsInput, about("The changes.")]
    ) -> AppSettings:
        return change_own_app(info.context.caller, input)

    @field("Change your profile. A backend's player gets a new name only from it.", IsPlayer)
    def change_me(self, info: Info, input: Annotated[ProfileChanges, about("The changes.")]) -> Me:
        if input.name:
            OwnsAccount().check(info.context.caller)
        return players.change_me(info.context.caller, input)

    @field("For an app key alone: change a player, or make a guest a full player.", ManagesPlayers)
    def change_player(
        self, info: Info, id: PlayerId, input: Annotated[PlayerChanges, about("The changes.")]
    ) -> PlayerDetails:
        return shielding.change_player(info.context.caller, id, input)

    @field("For an app key alone: create or replace a player.", ManagesPlayers)
    def put_player(
        self,
        info: Info,
        id: PlayerId,
        input: Annotated[PlayerInput, about("The player's details.")],
    ) -> PlayerDetails:
        return shielding.put_player(info.context.caller, id, input)[0]

    @field("For an app key alone: issue a token for a player.", ManagesPlayers)
    def issue_token(
        self,
        info: Info,
        player_id: PlayerId,
        input: Annotated[TokenInput | None, about("The token's options.")] = None,
    ) -> Token:
        return issue_token(info.context.caller, player_id, input or TokenInput())

    @field("For an app key alone: revoke a player's tokens. Always true.", ManagesPlayers)
    def revoke_tokens(self, info: Info, player_id: PlayerId) -> bool:
        revoke_tokens(info.context.caller, player_id)
        return True
