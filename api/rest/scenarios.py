from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.languages import list_languages
from api.http.permissions import IsPlayer, ManagesApp
from api.http.views import ApiView
from api.rest.openapi import ACCEPT_LANGUAGE, operation
from games.common.paging import Page, PageQuery
from games.play.shapes.games import Game
from games.scenarios import keeping
from games.scenarios.playing import start_scenario
from games.scenarios.shapes import Scenario, ScenarioInput


class ScenariosView(ApiView):
    @operation(
        "list_scenarios", {200: Page[Scenario]}, query=PageQuery, parameters=[ACCEPT_LANGUAGE]
    )
    def get(self, request: Request) -> Response:
        """List the app's scenarios by their `position`, with the caller's bests."""
        query, languages = self.read_query(PageQuery), list_languages(self.sender.accept_language)
        return Response(keeping.list_scenarios(self.caller, query, languages).to_page())


class ScenarioView(ApiView):
    @operation("get_scenario", {200: Scenario}, parameters=[ACCEPT_LANGUAGE])
    def get(self, request: Request, slug: str) -> Response:
        """Read a scenario."""
        languages = list_languages(self.sender.accept_language)
        return Response(keeping.get_scenario(self.caller, slug, languages))

    @operation(
        "put_scenario",
        {200: Scenario, 201: Scenario},
        body=ScenarioInput,
        permission=ManagesApp,
        cost=costs.SCENARIO,
    )
    def put(self, request: Request, slug: str) -> Response:
        """Create or replace a scenario. Its old games and its players' bests stay as they are."""
        _, is_new = keeping.put_scenario(self.caller.app, slug, self.read_body(ScenarioInput))
        return Response(keeping.get_scenario(self.caller, slug, []), 201 if is_new else 200)

    @operation("delete_scenario", {204: None}, permission=ManagesApp)
    def delete(self, request: Request, slug: str) -> Response:
        """Delete a scenario that no other one requires. Its games stay."""
        keeping.delete_scenario(self.caller, slug)
        return Response(status=204)


class ScenarioGamesView(ApiView):
    @operation("start_scenario", {201: Game}, idempotent=True, permission=IsPlayer)
    def post(self, request: Request, slug: str) -> Response:
        """Start a game of a scenario, in place of the caller's unfinished game of it."""
        self.read_nothing()
        return Response(start_scenario(self.caller, slug), 201)
