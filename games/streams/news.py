"""Following the news of a player's games."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial, reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import F, Q
from pydantic import BaseModel

from engine.names import SeatStatus, Status
from games.accounts.callers import Caller
from games.common.enums import EventType
from games.common.errors import Code, Problem
from games.events.feed import read_head
from games.events.handover import NumberedEvents
from games.models import App, Event, Game, Recipient, Seat
from games.play import replays
from games.play.access import load_games, require_sight
from games.play.handover import NewEvents
from games.play.presenting import present_game
from games.play.shapes.games import News, NewsType
from games.runtime.announcements import Topic
from games.streams.feeds import Feed, SharedRead

GAMES_IN_A_READ = 5
# The most events that one read loads, in total for all the feeds that are read together.
EVENTS_IN_A_READ = 1000
_NEWS = {
    EventType.GAME_INVITED: NewsType.INVITED,
    EventType.GAME_STARTED: NewsType.STARTED,
    EventType.TURN_STARTED: NewsType.YOUR_TURN,
    EventType.TURN_EXPIRING: NewsType.TURN_EXPIRING,
    EventType.GAME_FINISHED: NewsType.ENDED,
    EventType.GAME_ABORTED: NewsType.ENDED,
}


class NewsFeed(Feed[News]):
    """The invitations and turns that wait for a player, and then the events of their games."""

    def __init__(self, caller: Caller) -> None:
        if caller.player is None:
            raise Problem(Code.FORBIDDEN, "Only a player has games to follow; send X-Player.")
        super().__init__(caller, Topic("news", caller.player.pk))
        # None until the first read, which finds what waits for many new feeds in one query.
        self.position: int | None = None
        self._is_behind = False
        self.unsent: list[tuple[NewsType, UUID]] = []
        # The version of the newest news of each kind that has been told of each game.
        self._told: dict[tuple[NewsType, UUID], int] = {}

    def open(self, waiting: Sequence[Any], head: int) -> None:
        """Take this player's own from the games that wait for several players."""
        # What happened between reading the head and reading these games must not be told twice.
        self._told = {
            (NewsType.YOUR_TURN if awaiting else NewsType.INVITED, game): version
            for player, awaiting, game, version in waiting
            if player == self.caller.me.pk
        }
        self.unsent, self.position = list(self._told), head

    def read(self, shared: SharedRead) -> Sequence[News]:
        app = self.caller.app
        games = shared.once((app.pk, "news"), partial(_read_news, app, shared.feeds))
        news = []
        for kind, game_id in self.unsent[:GAMES_IN_A_READ]:
            # The game may be deleted or damaged by now, or the player may have left it.
            if rows := games.get(game_id):
                with suppress(Problem):
                    require_sight(self.caller, *rows)
                    shown = present_game(replays.load(*rows), self.caller)
                    news.append(News(type=kind, game=shown))
        del self.unsent[:GAMES_IN_A_READ]
        self.has_more = bool(self.unsent) or self._is_behind
        return news

    def take(self, parcel: BaseModel) -> Sequence[News] | None:
        if isinstance(parcel, NumberedEvents):
            return self._skip_told(parcel)
        if not isinstance(parcel, NewEvents):
            return None
        if not (events := [(kind, version) for kind, version in parcel.events if kind in _NEWS]):
            return ()
        if parcel.game is None or self.must_query_to_show_players:
            return None
        game_id, game = parcel.game.game.public_id, present_game(parcel.game, self.caller)
        untold = [kind for kind, version in events if self._note(kind, game_id, version)]
        return [News(type=_NEWS[kind], game=game) for kind in untold]

    def _skip_told(self, parcel: NumberedEvents) -> Sequence[News] | None:
        position = self.position or 0
        if parcel.position <= position:
            return ()
        if (parcel.after or 0) > position or any(
            self._is_untold(event.type, UUID(event.data.game), event.data.version or 0)
            for event in parcel.events
            if event.type in _NEWS
        ):
            return None
        self.position = parcel.position
        return ()

    def _is_untold(self, event: EventType, game: UUID, version: int) -> bool:
        return version > self._told.get((_NEWS[event], game), -1)

    def _note(self, event: EventType, game: UUID, version: int) -> bool:
        """Say whether this is news. A read and a parcel may both bring it, in either order."""
        if is_untold := self._is_untold(event, game, version):
            self._told[_NEWS[event], game] = version
        return is_untold

    def queue(self, events: Sequence[Any], read_up_to: int, head: int) -> None:
        """Take this player's own from the events of several players."""
        for position, players, event, game, version in events:
            is_own = self.caller.me.pk in players
            if is_own and position > self.position and self._note(event, game, version):
                self.unsent.append((_NEWS[event], game))
        self.position = max(self.position or 0, read_up_to)
        self._is_behind = self.position < head


def _read_news(app: App, together: Sequence[Feed[Any]]) -> dict[UUID, tuple[Game, list[Seat]]]:
    """Queue the new events of all the app's feeds, and load the games that they send next."""
    feeds = [feed for feed in together if isinstance(feed, NewsFeed) and feed.caller.app == app]
    head = read_head(app).position
    if new := [feed for feed in feeds if feed.position is None]:
        waiting = _list_waiting([feed.caller.me.pk for feed in new])
        for feed in new:
            feed.open(waiting, head)
    # A feed gets no new events while it has more news than one read sends. Otherwise a slow
    # reader's queue would grow in memory without limit.
    if ready := [feed for feed in feeds if len(feed.unsent) <= GAMES_IN_A_READ]:
        _queue_events(app, ready, head)
    wanted = {game for feed in feeds for _, game in feed.unsent[:GAMES_IN_A_READ]}
    return load_games(wanted) if wanted else {}


def _queue_events(app: App, feeds: Sequence[NewsFeed], head: int) -> None:
    unread = (Q(player=feed.caller.me.pk, position__gt=feed.position) for feed in feeds)
    recipients = Recipient.objects.filter(reduce(or_, unread), position__lte=head)
    # The positions are read first, because PostgreSQL plans a subquery for them badly when a table
    # has just filled.
    positions = recipients.order_by("position").values_list("position", flat=True)
    own = list(positions[:EVENTS_IN_A_READ])
    read_up_to = own[-1] if len(own) == EVENTS_IN_A_READ else head
    events = Event.objects.filter(app=app, position__in=own, type__in=_NEWS).order_by("position")
    rows = list(events.values_list("position", "player_pks", "type", "game__public_id", "version"))
    for feed in feeds:
        feed.queue(rows, read_up_to, head)


def _list_waiting(player_pks: Sequence[int]) -> list[Any]:
    """These players' invitations and turns, oldest first."""
    is_invited = Q(status=SeatStatus.INVITED, game__status=Status.WAITING)
    seats = Seat.objects.filter(is_invited | Q(game__awaiting=F("player")), player__in=player_pks)
    columns = ("player", "game__awaiting", "game__public_id", "game__version")
    return list(seats.order_by("game__updated_at").values_list(*columns))
