"""Following a caller's events."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Q

from engine.names import SeatStatus, Status
from games.accounts.callers import Caller
from games.common.enums import EventType
from games.common.errors import Code, Problem
from games.events.feed import NOW, list_events, read_head
from games.events.shapes import EventsQuery, FeedEvent
from games.models import Event, Game, Recipient
from games.play import replays
from games.play.access import load_game, require_sight
from games.play.presenting import present_game
from games.play.shapes.games import News, NewsType
from games.runtime.announcements import Topic
from games.streams.feeds import Feed, SharedRead

GAMES_IN_A_READ = 5
_NEWS = {
    EventType.GAME_INVITED: NewsType.INVITED,
    EventType.GAME_STARTED: NewsType.STARTED,
    EventType.TURN_STARTED: NewsType.YOUR_TURN,
    EventType.TURN_EXPIRING: NewsType.TURN_EXPIRING,
    EventType.GAME_FINISHED: NewsType.ENDED,
    EventType.GAME_ABORTED: NewsType.ENDED,
}


class EventFeed(Feed[FeedEvent]):
    """The caller's events, each once and in order, for as long as they listen."""

    def __init__(self, caller: Caller, after: str | None) -> None:
        topic = Topic("news", caller.player.pk) if caller.player else Topic("events", caller.app.pk)
        super().__init__(caller, topic)
        # This refuses a bad cursor before the stream opens, and pins down what `now` is.
        present = list_events(caller, EventsQuery(after=after, limit=1)).cursor
        self.cursor = present if after == NOW else after
        self._read_up_to: object = None

    def read(self, shared: SharedRead) -> Sequence[FeedEvent]:
        app, query = self.caller.app, EventsQuery(after=self.cursor)
        head = shared.once((app.pk, "head"), lambda: read_head(app))
        if (moment := (head.position, head.sequenced_at)) == self._read_up_to:
            return ()
        if self.caller.player:
            # They may have been restricted since the stream opened.
            self.caller.player.refresh_from_db(fields=["restricted_by_app", "birth_date"])
        part, self.cursor = shared.once(
            (self.topics[0], "events", self.cursor), lambda: list_events(self.caller, query, head)
        )
        self.has_more, self._read_up_to = part.has_more, None if part.has_more else moment
        return part.items


class NewsFeed(Feed[News]):
    """The invitations and turns that wait for a player, and then the events of their games."""

    def __init__(self, caller: Caller) -> None:
        if caller.player is None:
            raise Problem(Code.FORBIDDEN, "Only a player has games to follow; send X-Player.")
        super().__init__(caller, Topic("news", caller.player.pk))
        self._position = read_head(caller.app).position
        is_invited = Q(status=Status.WAITING, seats__status=SeatStatus.INVITED)
        waiting = Game.objects.filter(
            is_invited | Q(awaiting=caller.player), seats__player=caller.player
        )
        rows = waiting.order_by("updated_at").values_list("awaiting", "public_id", "version")
        # What happened between reading the head and reading these games must not be told twice.
        self._opened_at = {
            (NewsType.YOUR_TURN if awaiting else NewsType.INVITED, game): version
            for awaiting, game, version in rows
        }
        self._unsent = list(self._opened_at)

    def read(self, shared: SharedRead) -> Sequence[News]:
        app, known = self.caller.app, shared.fingerprints.get(self.topics[0])
        # The poll wakes a stream for an event that an announcement has usually brought already.
        if known and (known[1] or 0) <= self._position and not self._unsent:
            return ()
        head = shared.once((app.pk, "head"), lambda: read_head(app)).position
        if head > self._position:
            self._unsent += self._read_events(head)
        self._position, news = head, []
        for kind, game_id in self._unsent[:GAMES_IN_A_READ]:
            # The game may be deleted or damaged by now, or the player may have left it.
            with suppress(Problem):
                game, seats = shared.once(game_id, partial(load_game, game_id))
                require_sight(self.caller, game, seats)
                shown = present_game(replays.load(game, seats), self.caller)
                news.append(News(type=kind, game=shown))
        del self._unsent[:GAMES_IN_A_READ]
        self.has_more = bool(self._unsent)
        return news

    def _read_events(self, head: int) -> list[tuple[NewsType, UUID]]:
        window = self._position + 1, head
        own = Recipient.objects.filter(player=self.caller.me, position__range=window)
        events = Event.objects.filter(app=self.caller.app, position__in=own.values("position"))
        rows: Any = events.order_by("position").values_list("type", "game__public_id", "version")
        return [
            (kind, game)
            for event, game, version in rows
            if (kind := _NEWS.get(event)) and version > self._opened_at.get((kind, game), -1)
        ]
