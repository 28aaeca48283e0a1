"""Following a caller's events."""

from collections.abc import Iterable, Sequence

from django.db.models import Q

from engine.names import SeatStatus, Status
from games.accounts.callers import Caller
from games.common.enums import EventType
from games.common.errors import Code, Problem
from games.events.feed import NOW, list_events, read_head
from games.events.shapes import EventsQuery, FeedEvent
from games.models import Game
from games.play import replays
from games.play.access import select_visible_games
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
        self._events = EventFeed(caller, NOW)
        super().__init__(caller, self._events.topics[0])
        is_invited = Q(status=Status.WAITING, seats__status=SeatStatus.INVITED)
        waiting = Game.objects.filter(
            is_invited | Q(awaiting=caller.player), seats__player=caller.player
        )
        self._unsent = [
            (NewsType.YOUR_TURN if game.awaiting_id else NewsType.INVITED, str(game), game.version)
            for game in waiting.order_by("updated_at")
        ]
        # What happened between taking the cursor and reading these games must not be told twice.
        self._opened_at = {(kind, game): version for kind, game, version in self._unsent}

    def read(self, shared: SharedRead) -> Sequence[News]:
        for event in self._events.read(shared):
            kind = _NEWS.get(event.type)
            game, version = str(event.data.game), event.data.version or 0
            if kind and version > self._opened_at.get((kind, game), -1):
                self._unsent.append((kind, game, version))
        next_ones, later = self._unsent[:GAMES_IN_A_READ], self._unsent[GAMES_IN_A_READ:]
        games = self._load(game for _, game, _ in next_ones)
        news = [
            News(type=kind, game=present_game(games[game], self.caller))
            for kind, game, _ in next_ones
            if game in games
        ]
        self._unsent, self.has_more = later, bool(later) or self._events.has_more
        return news

    def _load(self, ids: Iterable[str]) -> dict[str, replays.Replayed]:
        rows = select_visible_games(self.caller).filter(public_id__in=set(ids))
        return {str(one.game): one for one in replays.load_many(list(rows))}
