"""The coach."""

import strawberry

from api.graphql.core.arguments import GameId
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.graphql.rulebook import Language, choose_language
from api.http import costs
from games.coach.advice import ask_for_hint, ask_for_review
from games.coach.shapes import AdviceStatus, Hint, Review

expose(Hint, Review)


@strawberry.type
class Query:
    @field("The best rest of the caller's turn. Null until a worker has it: ask again.")
    def hint(self, info: Info, game_id: GameId, language: Language = None) -> Hint | None:
        hint = ask_for_hint(info.context.caller, game_id, choose_language(info, language))
        return hint if hint.status is AdviceStatus.READY else None

    @field(
        "A finished game, turn by turn. Null until a worker has it: ask again.", cost=costs.REVIEW
    )
    def review(self, info: Info, game_id: GameId) -> Review | None:
        review = ask_for_review(info.context.caller, game_id)
        return review if review.status is AdviceStatus.READY else None
