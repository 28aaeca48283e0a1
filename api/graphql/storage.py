"""A player's data."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http.permissions import IsPlayer, ManagesPlayers, ReadsPlayers
from games.common.fields import Json
from games.common.paging import DEFAULT_PAGE_SIZE
from games.storage import values
from games.storage.shapes import Data, DataInput, DataSummary

expose(Data, DataSummary)

Key = Annotated[strawberry.ID, about("The name that the value is stored under.")]
IfMatch = Annotated[str | None, about("Fail unless the value still has this `etag`.")]
IfNoneMatch = Annotated[str | None, about("With `*`, fail if the key exists.")]
Value = Annotated[Json, about("Any JSON value of up to 64 KiB.")]
Owner = Annotated[strawberry.ID, about("The player's id.")]


@strawberry.type
class Query:
    @field("One of the caller's values.", loads=4)
    def data(self, info: Info, key: Key) -> Data | None:
        return values.get_data(info.context.caller, key)

    @field("The keys of the caller's values.", per_item=1)
    def data_keys(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[DataSummary]:
        return Connection.page(partial(values.list_data, info.context.caller), first, after)

    @field("For an app key alone: a value that it has stored for a player.", ReadsPlayers, loads=4)
    def player_data(self, info: Info, player_id: Owner, key: Key) -> Data | None:
        return values.get_player_data(info.context.caller, player_id, key)


@strawberry.type
class Mutation:
    @field("Keep a value for all of the caller's devices.", IsPlayer)
    def put_data(
        self,
        info: Info,
        key: Key,
        value: Value,
        if_match: IfMatch = None,
        if_none_match: IfNoneMatch = None,
    ) -> Data:
        condition = values.Condition(if_match, if_none_match)
        return values.put_data(info.context.caller, key, DataInput(value=value), condition)[0]

    @field("Delete a value. Always true.", IsPlayer)
    def delete_data(self, info: Info, key: Key, if_match: IfMatch = None) -> bool:
        values.delete_data(info.context.caller, key, values.Condition(if_match))
        return True

    @field("For an app key alone: keep a value that the player can only read.", ManagesPlayers)
    def put_player_data(
        self,
        info: Info,
        player_id: Owner,
        key: Key,
        value: Value,
        if_match: IfMatch = None,
        if_none_match: IfNoneMatch = None,
    ) -> Data:
        request, condition = DataInput(value=value), values.Condition(if_match, if_none_match)
        return values.put_player_data(info.context.caller, player_id, key, request, condition)[0]

    @field("For an app key alone: delete a value that it has stored. Always true.", ManagesPlayers)
    def delete_player_data(
        self, info: Info, player_id: Owner, key: Key, if_match: IfMatch = None
    ) -> bool:
        values.delete_player_data(info.context.caller, player_id, key, values.Condition(if_match))
        return True
