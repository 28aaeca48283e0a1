from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.languages import pick_language
from api.http.permissions import Public
from api.http.views import ApiView
from api.rest.openapi import ACCEPT_LANGUAGE, operation
from games.rulebook.catalogue import Rules, get_rules
from games.rulebook.scores import PositionInput, Result, score


class RulesView(ApiView):
    @operation("get_rules", {200: Rules}, parameters=[ACCEPT_LANGUAGE], permission=Public)
    def get(self, request: Request) -> Response:
        """List the sections, tiles, goal cards and bots, with texts in English or German."""
        language = pick_language(self.sender.accept_language)
        headers = {"Content-Language": language, "Vary": "Accept-Language"}
        return Response(get_rules(self.caller.app, language), headers=headers)


class ScoreView(ApiView):
    @operation("score_position", {200: Result}, body=PositionInput, cost=costs.SCORE)
    def post(self, request: Request) -> Response:
        """Score any position, such as a game on a real table. Nothing is stored."""
        return Response(score(self.caller.app, self.read_body(PositionInput)))
