"""Reading and playing games."""

from typing import Annotated

import strawberry
import strawberry_django

from api.graphql.arguments import GameId, IdempotencyKey, about
from api.graphql.connections import After, Connection, First, connect
from api.graphql.context import Info
from api.graphql.shapes import expose
from engine.names import Status
from games.queries import games, log
from games.queries.records import export_record
from games.records import read_record
from games.shapes.actions import ActionInput, PlayInput
from games.shapes.fields import Json
from games.shapes.games import Game, GamesQuery, VersionQuery
from games.shapes.log import LogEntry, LogQuery
from games.shapes.pages import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from games.usecases.play import play
from games.usecases.records import import_record

expose(Game, LogEntry, ActionInput)

Statuses = Annotated[list[Status] | None, about("Only games with one of these statuses.")]


def connect_games(
    info: Info, first: int | None, after: str | None, **filters: object
) -> Connection[Game]:
    query = GamesQuery.read({"limit": first, "cursor": after, **filters})
    return connect(games.list_games(info.context.caller, query), after)


@strawberry.type
class Query:
    @strawberry_django.field(description="A game as the caller may see it.")
    def game(
        self,
        info: Info,
        id: GameId,
        version: Annotated[int | None, about("Show it as it stood at this version.")] = None,
    ) -> Game | None:
        query = VersionQuery.read({"version": version})
        return games.find_game(info.context.caller, id, query).show()

    @strawberry_django.field(
        description="Games, last changed first. A player gets their own by default."
    )
    def games(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Statuses = None,
        player: Annotated[strawberry.ID | None, about("Only this player's games.")] = None,
        awaiting: Annotated[
            strawberry.ID | None, about("Only where it is this player's turn.")
        ] = None,
        invited: Annotated[
            strawberry.ID | None, about("Only where this player is invited.")
        ] = None,
        open: Annotated[bool | None, about("The lobby: public games with an open seat.")] = False,  # noqa: A002
    ) -> Connection[Game]:
        return connect_games(
            info,
            first,
            after,
            status=status,
            player=player,
            awaiting=awaiting,
            invited=invited,
            open=open,
        )

    @strawberry_django.field(description="What has happened in a game, oldest first.")
    def log(
        self,
        info: Info,
        game_id: GameId,
        first: First = MAX_PAGE_SIZE,
        after: After = None,
        after_version: Annotated[int | None, about("Only entries above this version.")] = None,
    ) -> Connection[LogEntry]:
        query = LogQuery.read({"limit": first, "cursor": after, "after": after_version})
        return connect(log.list_entries(info.context.caller, game_id, query), after)

    @strawberry_django.field(description="An ended game's record: the same JSON as REST's file.")
    def record(self, info: Info, game_id: GameId) -> Json | None:
        return Json(export_record(info.context.caller, game_id).model_dump(mode="json"))


@strawberry.type
class Mutation:
    @strawberry_django.mutation(description="For an app key alone: replay a record and store it.")
    def import_record(
        self,
        info: Info,
        record: Annotated[Json, about("The record.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return import_record(info.context.with_key(idempotency_key), read_record(record))

    @strawberry_django.mutation(
        description="Play actions for the caller's seat: all of them, or none."
    )
    def play(
        self,
        info: Info,
        game_id: GameId,
        actions: Annotated[
            list[ActionInput], about("1 to 32. One that draws a card must be last.")
        ],
        version: Annotated[int | None, about("Nothing happens at any other version.")] = None,
        preview: Annotated[
            bool | None, about("Show what would happen, and store nothing.")
        ] = False,
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        request = PlayInput.read({"actions": actions, "version": version, "preview": preview})
        return play(info.context.with_key(idempotency_key), game_id, request)
