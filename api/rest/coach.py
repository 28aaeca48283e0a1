from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.languages import pick_language
from api.http.views import ApiView
from api.rest.openapi import ACCEPT_LANGUAGE, operation
from games.coach.advice import ask_for_hint, ask_for_review
from games.coach.shapes import AdviceStatus, Hint, Review


def answer(advice: Hint | Review) -> Response:
    """A 202 has the same shape as a 200, since generated clients have one type for both."""
    if advice.status is AdviceStatus.PENDING:
        return Response(advice, 202, headers={"Retry-After": "1"})
    return Response(advice)


class HintView(ApiView):
    @operation("get_hint", {200: Hint, 202: Hint}, parameters=[ACCEPT_LANGUAGE])
    def get(self, request: Request, game_id: str) -> Response:
        """Get the best rest of the caller's turn, with reasons. Not in a rated game."""
        language = pick_language(self.sender.accept_language)
        return answer(ask_for_hint(self.caller, game_id, language))


class ReviewView(ApiView):
    @operation("get_review", {200: Review, 202: Review}, cost=costs.REVIEW)
    def get(self, request: Request, game_id: str) -> Response:
        """Get a finished game turn by turn, with an estimate of the gold that each turn lost."""
        return answer(ask_for_review(self.caller, game_id))
