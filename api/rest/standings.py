from rest_framework.request import Request
from rest_framework.response import Response

from api.rest.openapi import operation
from api.views import ApiView
from games.queries.standings import get_stats, list_leaders
from games.shapes.pages import Page, PageQuery
from games.shapes.standings import LeaderboardEntry, Stats


class LeaderboardView(ApiView):
    @operation("list_leaders", {200: Page[LeaderboardEntry]}, query=PageQuery)
    def get(self, request: Request) -> Response:
        """List the app's rated players, best first."""
        return Response(list_leaders(self.caller, self.read_query(PageQuery)).to_page())


class StatsView(ApiView):
    @operation("get_stats", {200: Stats})
    def get(self, request: Request, player_id: str) -> Response:
        """Read a player's games, wins, gold and rating."""
        return Response(get_stats(self.caller, player_id))
