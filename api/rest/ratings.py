from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.permissions import Public
from api.http.views import ApiView
from api.rest.openapi import operation
from games.common.paging import Page, PageQuery
from games.ratings.leaderboard import list_leaders
from games.ratings.shapes import LeaderboardEntry, LeaderboardQuery, RatingChange, Stats, StatsQuery
from games.ratings.standings import get_stats, list_rating_changes


class LeaderboardView(ApiView):
    @operation(
        "list_leaders", {200: Page[LeaderboardEntry]}, query=LeaderboardQuery, permission=Public
    )
    def get(self, request: Request) -> Response:
        """List the app's rated players, best first. Filters don't change anyone's rank."""
        return Response(list_leaders(self.caller, self.read_query(LeaderboardQuery)).to_page())


class StatsView(ApiView):
    @operation("get_stats", {200: Stats}, query=StatsQuery, cost=costs.STATS, permission=Public)
    def get(self, request: Request, player_id: str) -> Response:
        """Read a player's games, wins, gold and rating."""
        return Response(get_stats(self.caller, player_id, self.read_query(StatsQuery)))


class RatingChangesView(ApiView):
    @operation("list_rating_changes", {200: Page[RatingChange]}, query=PageQuery, permission=Public)
    def get(self, request: Request, player_id: str) -> Response:
        """List what each game did to a player's rating, newest first."""
        query = self.read_query(PageQuery)
        return Response(list_rating_changes(self.caller, player_id, query).to_page())
