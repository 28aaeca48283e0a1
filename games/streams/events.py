"""Following a caller's events."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic import BaseModel

from games.accounts.callers import Caller
from games.accounts.sight import Reader
from games.events.feed import NOW, list_events, read_head
from games.events.handover import NumberedEvents, select_newest_position
from games.events.shapes import EventsQuery, FeedEvent
from games.models import FeedHead, Player
from games.play.handover import NewEvents
from games.runtime.announcements import Topic
from games.streams.feeds import Feed, SharedRead

_UNREAD = object()


class EventFeed(Feed[FeedEvent]):
    """The caller's events, each once and in order, for as long as they listen."""

    needs_positions = True

    def __init__(self, caller: Caller, after: str | None) -> None:
        topic = Topic("news", caller.player.pk) if caller.player else Topic("events", caller.app.pk)
        super().__init__(caller, topic)
        # This refuses a bad cursor before the stream opens, and pins down what `now` is.
        present = list_events(caller, EventsQuery(after=after, limit=1)).cursor
        self.cursor = present if after == NOW else after
        self._read_up_to: object = _UNREAD
        self._hidden = Reader.of(caller).hidden_events

    def read(self, shared: SharedRead) -> Sequence[FeedEvent]:
        app, query = self.caller.app, EventsQuery(after=self.cursor)
        head = shared.once((app.pk, "head"), lambda: read_head(app))
        moment: object = head.position, head.sequenced_at
        if self.caller.player:
            newest = shared.once((app.pk, "newest"), partial(_read_newest, shared.feeds, head))
            moment = newest[self.caller.player.pk]
        if moment == self._read_up_to:
            return ()
        part, self.cursor = shared.once(
            (self.topics[0], "events", self.cursor, self._hidden),
            lambda: list_events(self.caller, query, head),
        )
        self.has_more, self._read_up_to = part.has_more, _UNREAD if part.has_more else moment
        return part.items

    def take(self, parcel: BaseModel) -> Sequence[FeedEvent] | None:
        if isinstance(parcel, NewEvents):
            # They will come again, with their positions.
            return ()
        if not isinstance(parcel, NumberedEvents) or parcel.after != self._read_up_to:
            return None
        self.cursor, self._read_up_to = parcel.events[-1].cursor, parcel.position
        return [event for event in parcel.events if event.type not in self._hidden]


def _read_newest(feeds: Sequence[Feed[Any]], head: FeedHead) -> dict[int, int | None]:
    """The position of the newest event of each of the feeds' players."""
    players = Player.objects.filter(pk__in=[f.caller.player.pk for f in feeds if f.caller.player])
    return dict(players.values_list("pk", select_newest_position(head.position)))
