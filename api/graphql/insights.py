"""How an app's game is doing."""

from typing import Annotated

import strawberry

from api.graphql.core.arguments import about
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http import costs
from api.http.permissions import ReadsInsights
from games.insights.reading import read_insights
from games.insights.shapes import USUAL_DAYS, Insights, InsightsQuery

expose(Insights)


@strawberry.type
class Query:
    @field(
        "For an app key alone: how the game is doing, by day and by scenario.",
        ReadsInsights,
        cost=costs.USAGE,
    )
    def insights(
        self,
        info: Info,
        days: Annotated[int | None, about("How many days, today included.")] = USUAL_DAYS,
    ) -> Insights:
        return read_insights(info.context.caller.app, InsightsQuery.read({"days": days}))
