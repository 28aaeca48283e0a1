from django.utils.translation import get_language_from_request
from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.openapi import operation
from api.rest.rules import ACCEPT_LANGUAGE
from api.views import ApiView
from games.shapes.advice import Hint, Pending, Review
from games.usecases.coach import ask_for_hint, ask_for_review


def answer(advice: Hint | Review | None) -> Response:
    return Response(advice) if advice else Response(Pending(), 202, headers={"Retry-After": "1"})


class HintView(ApiView):
    @operation("get_hint", {200: Hint, 202: Pending}, parameters=[ACCEPT_LANGUAGE])
    def get(self, request: Request, game_id: str) -> Response:
        """Get the best rest of the caller's turn, with reasons. Not in a rated game."""
        return answer(ask_for_hint(self.caller, game_id, get_language_from_request(request)))


class ReviewView(ApiView):
    @operation("get_review", {200: Review, 202: Pending})
    def get(self, request: Request, game_id: str) -> Response:
        """Get a finished game turn by turn, with an estimate of the gold that each turn lost."""
        return answer(ask_for_review(self.caller, game_id))
