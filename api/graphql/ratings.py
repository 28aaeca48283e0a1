"""Ratings and statistics."""

from functools import partial
from typing import Annotated, Any

import strawberry

from api.graphql.core.arguments import FriendsOnly, PlayerId, about
from api.graphql.core.blocking import off_the_loop
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose, extend
from api.http import costs
from games.accounts.shapes.players import Me, Player, PlayerDetails
from games.common.paging import DEFAULT_PAGE_SIZE
from games.ratings import shapes
from games.ratings.leaderboard import list_leaders
from games.ratings.standings import find_stats, get_stats, list_rating_changes

expose(Me, Player, PlayerDetails, shapes.Stats, shapes.LeaderboardEntry, shapes.RatingChange)


@extend(Player, PlayerDetails, Me)
class PlayerEdges:
    # It costs two loads, because the cost of a list of seats is not multiplied by its length.
    @field("Their finished games; null if erased.", loads=2)
    def stats(self, root: Any, info: Info) -> shapes.Stats | None:
        return off_the_loop(lambda: _find_stats(root, info))

    @field("Null until a rated game has ended.", loads=2)
    def rating(self, root: Any, info: Info) -> shapes.Rating | None:
        return off_the_loop(lambda: getattr(_find_stats(root, info), "rating", None))


def _find_stats(player: Any, info: Info) -> shapes.Stats | None:
    return find_stats(info.context.anyone, player.id) if player.id else None


@strawberry.type
class Query:
    @field("The app's rated players, best first. Filters don't change anyone's rank.", per_item=1)
    def leaderboard(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        around: Annotated[strawberry.ID | None, about("The page with this player in it.")] = None,
        players: Annotated[list[strawberry.ID] | None, about("Only these players.")] = None,
        min_games: Annotated[int | None, about("Only with this many rated games.")] = None,
        friends: FriendsOnly = False,
        ladder: Annotated[strawberry.ID | None, about("This ladder's ratings.")] = None,
        season: Annotated[int | None, about("Its season. The default is the newest.")] = None,
    ) -> Connection[shapes.LeaderboardEntry]:
        listed = partial(list_leaders, info.context.anyone)
        query = shapes.LeaderboardQuery
        return Connection.page(
            listed,
            first,
            after,
            query,
            around=around,
            players=players,
            min_games=min_games,
            friends=friends,
            ladder=ladder,
            season=season,
        )

    @field("A player's games, wins, gold and rating.", cost=costs.STATS)
    def stats(
        self,
        info: Info,
        player_id: PlayerId,
        against: Annotated[strawberry.ID | None, about("Also their record against them.")] = None,
    ) -> shapes.Stats | None:
        query = shapes.StatsQuery.read({"against": against})
        return get_stats(info.context.anyone, player_id, query)

    @field("What each game did to a player's rating, newest first.", per_item=1)
    def rating_changes(
        self, info: Info, player_id: PlayerId, first: First = DEFAULT_PAGE_SIZE, after: After = None
    ) -> Connection[shapes.RatingChange]:
        listed = partial(list_rating_changes, info.context.anyone, player_id)
        return Connection.page(listed, first, after)
