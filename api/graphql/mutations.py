from typing import Annotated

import strawberry
import strawberry_django

from api.graphql.context import Info
from api.graphql.shapes import expose
from games.shapes.actions import ActionInput, PlayInput
from games.shapes.games import Game
from games.usecases.play import play

expose(Game, ActionInput)

GameId = Annotated[strawberry.ID, strawberry.argument(description="The game's id.")]
IdempotencyKey = Annotated[
    str | None,
    strawberry.argument(
        description="A repeat with the same key changes nothing, and gets the same answer."
    ),
]


@strawberry.type(description="Writing.")
class Mutation:
    @strawberry_django.mutation(
        description="Play actions for the caller's seat: all of them, or none."
    )
    def play(
        self,
        info: Info,
        game_id: GameId,
        actions: Annotated[
            list[ActionInput],
            strawberry.argument(
                description="1 to 32 actions. One that draws a card must be the last."
            ),
        ],
        version: Annotated[
            int | None,
            strawberry.argument(description="Nothing happens unless the game is at this version."),
        ] = None,
        preview: Annotated[
            bool | None,
            strawberry.argument(
                description="Answer with the game as it would be, and store nothing."
            ),
        ] = False,
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        request = PlayInput.read({"actions": actions, "version": version, "preview": preview})
        return play(info.context.with_key(idempotency_key), game_id, request)
