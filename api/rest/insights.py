from rest_framework.request import Request
from rest_framework.response import Response

from api.http import costs
from api.http.permissions import ReadsInsights
from api.http.views import ApiView
from api.rest.openapi import operation
from games.insights.reading import read_insights
from games.insights.shapes import Insights, InsightsQuery


class InsightsView(ApiView):
    @operation(
        "get_insights",
        {200: Insights},
        query=InsightsQuery,
        permission=ReadsInsights,
        cost=costs.USAGE,
    )
    def get(self, request: Request) -> Response:
        """Read how the game is doing, by day and by scenario."""
        return Response(read_insights(self.caller.app, self.read_query(InsightsQuery)))
