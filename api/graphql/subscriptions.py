from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Annotated, TypeVar

import strawberry

from api.graphql.core.arguments import GameId, about
from api.graphql.core.context import Info
from api.graphql.core.shapes import expose
from api.http import serving
from api.live.following import follow
from api.live.pacing import pace
from api.live.slots import hold_slot
from games.events.shapes import FeedEvent
from games.play.shapes.games import Game, News
from games.play.shapes.log import LogEntry, StreamQuery
from games.streams.events import EventFeed
from games.streams.feeds import Feed
from games.streams.games import LogFeed, StateFeed
from games.streams.news import NewsFeed

expose(Game, LogEntry, News, FeedEvent)

T = TypeVar("T")


async def subscribe(info: Info, open_feed: Callable[[], Feed[T]]) -> AsyncGenerator[T]:
    feed = await serving.serve(info.context.sender, open_feed)
    with hold_slot(feed.caller, has_own_socket=False):
        async with aclosing(follow(feed)) as batches:
            async for items in batches:
                # The player may have been restricted since the subscription began.
                info.context.identity = feed.caller
                for item in items:
                    # Strawberry resolves the item's fields before it comes back for the next.
                    async with pace(feed.caller, info.context.cost):
                        yield item


@strawberry.type(description="Following changes, over graphql-transport-ws or graphql-ws.")
class Subscription:
    @strawberry.subscription(description="Every log entry once and in order, until the game ends.")
    def game_log(
        self,
        info: Info,
        game_id: GameId,
        after: Annotated[
            int | None, about("Begin above this version. Pass the last one seen to resume.")
        ] = 0,
    ) -> AsyncGenerator[LogEntry, None]:
        return subscribe(
            info,
            lambda: LogFeed(info.context.anyone, game_id, StreamQuery.read({"after": after}).after),
        )

    @strawberry.subscription(
        description="The game as the caller sees it: at once, then after each change until it ends."
    )
    def game(self, info: Info, game_id: GameId) -> AsyncGenerator[Game, None]:
        return subscribe(info, lambda: StateFeed(info.context.anyone, game_id, None))

    @strawberry.subscription(
        description="News of the caller's games, beginning with waiting invitations and turns."
    )
    def my_games(self, info: Info) -> AsyncGenerator[News, None]:
        return subscribe(info, lambda: NewsFeed(info.context.caller))

    @strawberry.subscription(description="The caller's events, each once and in order.")
    def events(
        self,
        info: Info,
        after: Annotated[
            str | None,
            about("Begin after this cursor, or `now`. Pass the last one seen to resume."),
        ] = None,
    ) -> AsyncGenerator[FeedEvent, None]:
        return subscribe(info, lambda: EventFeed(info.context.caller, after or None))
