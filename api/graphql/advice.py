"""The coach."""

import strawberry
import strawberry_django

from api.graphql.arguments import GameId
from api.graphql.context import Info
from api.graphql.rules import Language, choose_language
from api.graphql.shapes import expose
from games.shapes.advice import Hint, Review
from games.usecases.coach import ask_for_hint, ask_for_review

expose(Hint, Review)


@strawberry.type
class Query:
    @strawberry_django.field(
        description="The best rest of the caller's turn. Null until a worker has it: ask again."
    )
    def hint(self, info: Info, game_id: GameId, language: Language = None) -> Hint | None:
        return ask_for_hint(info.context.caller, game_id, choose_language(info, language))

    @strawberry_django.field(
        description="A finished game, turn by turn. Null until a worker has it: ask again."
    )
    def review(self, info: Info, game_id: GameId) -> Review | None:
        return ask_for_review(info.context.caller, game_id)
