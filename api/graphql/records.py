"""Exporting and importing records."""

from typing import Annotated

import strawberry

from api.graphql.core.arguments import GameId, IdempotencyKey, about
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.http import costs
from api.http.permissions import IsPlayer, ManagesPlayers
from games.common.fields import Json
from games.offline.uploads import UploadInput, upload_game
from games.play.shapes.games import Game
from games.records.checking import read_record
from games.records.exporting import export_record
from games.records.importing import import_record


@strawberry.type
class Query:
    @field("An ended game's record: the same JSON as REST's file.", cost=costs.RECORD)
    def record(self, info: Info, game_id: GameId) -> Json | None:
        return Json(export_record(info.context.anyone, game_id).model_dump(mode="json"))


@strawberry.type
class Mutation:
    @field("For an app key alone: replay a record and store it.", ManagesPlayers, cost=costs.RECORD)
    def import_record(
        self,
        info: Info,
        record: Annotated[Json, about("The record.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return import_record(info.context.with_key(idempotency_key), read_record(record))

    @field(
        "Add a game that was played offline to your games. A repeat gives the same.",
        IsPlayer,
        cost=costs.RECORD,
    )
    def upload_game(
        self,
        info: Info,
        record: Annotated[Json, about("Its record.")],
        seat: Annotated[int, about("The seat that you played.")],
    ) -> Game:
        request = UploadInput.read({"record": record, "seat": seat})
        return upload_game(info.context.caller, request)[0]
