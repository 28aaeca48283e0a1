"""Creating, joining and leaving games."""

from collections.abc import Callable
from typing import Annotated, Any

import strawberry
import strawberry_django

from api.graphql.arguments import GameId, IdempotencyKey, about
from api.graphql.context import Info
from api.graphql.shapes import expose
from games.access import Caller
from games.shapes.games import Game
from games.shapes.tables import GameInput
from games.usecases import leaving, tables

expose(Game, GameInput)


def offer(use_case: Callable[[Caller, str], Game], description: str) -> Any:
    """A mutation for a use case that takes only a game."""

    def resolve(info: Info, game_id: GameId, idempotency_key: IdempotencyKey = None) -> Game:
        return use_case(info.context.with_key(idempotency_key), game_id)

    return strawberry_django.mutation(resolve, description=description)


@strawberry.type
class Mutation:
    @strawberry_django.mutation(
        description="Create a game. An app key seats players outright; a player invites them."
    )
    def create_game(
        self,
        info: Info,
        input: Annotated[GameInput, about("The seats and options.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return tables.create_game(info.context.with_key(idempotency_key), input)

    join_game = offer(tables.join, "Accept an invitation or take an open seat.")
    leave_game = offer(leaving.leave, "Give up a seat, or decline an invitation, before the start.")
    resign_game = offer(leaving.resign, "Leave an active game, and rank below all who stay.")
    abort_game = offer(
        leaving.abort, "End a game with no result: the app, or its creator while it waits."
    )
