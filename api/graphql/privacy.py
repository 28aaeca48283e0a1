"""Exporting and erasing a player."""

import json
from collections.abc import Iterator

import strawberry

from api.graphql.core.arguments import PlayerId
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.http import costs
from api.http.permissions import ManagesPlayers, OwnsAccount, ReadsPlayers, SignedInRecently
from games.common.errors import Code, Problem
from games.common.fields import Json
from games.privacy import erasure, export

MAX_EXPORT_LENGTH = 4_000_000


def _gather(parts: Iterator[str]) -> Json:
    """GraphQL can't stream a field, so it gives only an export that is small enough to hold."""
    text = ""
    for part in parts:
        if len(text := text + part) > MAX_EXPORT_LENGTH:
            detail = "This export is too large for GraphQL; read it from REST's export route."
            raise Problem(Code.TOO_LARGE, detail, limit=MAX_EXPORT_LENGTH)
    return Json(json.loads(text))


@strawberry.type
class Query:
    @field(
        "For a guest or a player who has signed in: all that is held on you, as JSON.",
        OwnsAccount,
        even_if_banned=True,
        cost=costs.EXPORT,
    )
    def my_export(self, info: Info) -> Json:
        return _gather(export.export_me(info.context.caller_even_if_banned))

    @field(
        "For an app key alone: all that is held on a player, as JSON.",
        ReadsPlayers,
        cost=costs.EXPORT,
    )
    def player_export(self, info: Info, id: PlayerId) -> Json:
        return _gather(export.export_player(info.context.caller, id))


@strawberry.type
class Mutation:
    @field("For an app key alone: erase a player. Always true.", ManagesPlayers)
    def erase_player(self, info: Info, id: PlayerId) -> bool:
        erasure.erase_player(info.context.caller, id)
        return True

    @field(
        "With a token from the last ten minutes: delete your account. Always true.",
        SignedInRecently,
        even_if_banned=True,
    )
    def erase_me(self, info: Info) -> bool:
        erasure.erase_me(info.context.caller_even_if_banned)
        return True
