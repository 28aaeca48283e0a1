"""The feed of events."""

from functools import partial

import strawberry

from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from games.common.paging import MAX_PAGE_SIZE
from games.events.feed import list_events
from games.events.shapes import EventsQuery, FeedEvent

expose(FeedEvent)


@strawberry.type
class Query:
    @field("The app's events of the last 30 days, or a player's own, oldest first.", per_item=5)
    def events(
        self, info: Info, first: First = MAX_PAGE_SIZE, after: After = None
    ) -> Connection[FeedEvent]:
        listed = partial(list_events, info.context.caller)
        return Connection.page(lambda query: listed(query).part, first, after, EventsQuery)
