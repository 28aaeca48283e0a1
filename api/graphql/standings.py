"""Ratings and statistics."""

import strawberry
import strawberry_django

from api.graphql.arguments import PlayerId
from api.graphql.connections import After, Connection, First, connect
from api.graphql.context import Info
from api.graphql.shapes import expose
from games.queries.standings import get_stats, list_leaders
from games.shapes.pages import DEFAULT_PAGE_SIZE, PageQuery
from games.shapes.standings import LeaderboardEntry, Stats

expose(LeaderboardEntry, Stats)


@strawberry.type
class Query:
    @strawberry_django.field(description="The app's rated players, best first.")
    def leaderboard(
        self, info: Info, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[LeaderboardEntry]:
        query = PageQuery.read({"limit": first, "cursor": after})
        return connect(list_leaders(info.context.caller, query), after)

    @strawberry_django.field(description="A player's games, wins, gold and rating.")
    def stats(self, info: Info, player_id: PlayerId) -> Stats | None:
        return get_stats(info.context.caller, player_id)
