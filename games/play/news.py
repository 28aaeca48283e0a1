"""Feeds across all of a caller's games."""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from engine.names import ENDED, SeatStatus, Status
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.events.feed import NOW, list_events
from games.events.shapes import EventsQuery, FeedEvent
from games.models import Game
from games.play import replays
from games.play.access import find_seat
from games.play.feeds import Feed, SharedRead
from games.play.presenting import present_game
from games.play.replays import Replayed
from games.play.shapes.games import News, NewsType
from games.runtime.announcements import Topic

# A game that begins and ends between two reads is still found for this long.
_RECENT = timedelta(minutes=1)


class NewsFeed(Feed[News]):
    """News of all of a player's games, beginning with what waits for them."""

    def __init__(self, caller: Caller) -> None:
        if caller.player is None:
            raise Problem(Code.FORBIDDEN, "Only a player has games to follow; send X-Player.")
        super().__init__(caller, Topic("news", caller.player.pk))
        self._is_new = True
        self._versions: dict[int, tuple[int, int]] = {}
        self._told: dict[int, list[tuple[NewsType, int]]] = {}

    def read(self, shared: SharedRead) -> Sequence[News]:
        caller = self.caller
        running = [pk for pk, told in self._told.items() if (NewsType.ENDED, 0) not in told]
        relevant = (
            ~Q(status__in=ENDED) | Q(pk__in=running) | Q(updated_at__gte=timezone.now() - _RECENT)
        )
        games = list(
            Game.objects.filter(relevant, seats__player=caller.player).order_by("updated_at")
        )
        told = {game.pk: self._told.get(game.pk, []) for game in games}
        versions = {game.pk: (game.version, game.warned_turn) for game in games}
        news = []
        for replayed in replays.load_many(
            [g for g in games if versions[g.pk] != self._versions.get(g.pk)]
        ):
            facts = _list_facts(replayed, caller)
            for kind, _ in (fact for fact in facts if fact not in told[replayed.game.pk]):
                if not self._is_new or kind in (NewsType.INVITED, NewsType.YOUR_TURN):
                    news.append(News(type=kind, game=present_game(replayed, caller)))
            told[replayed.game.pk] = facts
        self._is_new, self._told, self._versions = False, told, versions
        return news


def _list_facts(replayed: Replayed, caller: Caller) -> list[tuple[NewsType, int]]:
    """The news that holds for this player now, each with its turn's number if it has one."""
    table, seat = replayed.state.table, find_seat(caller, replayed.seats)
    if seat is None:
        return []
    is_invited = table.status is Status.WAITING and seat.status == SeatStatus.INVITED
    turn, is_my_turn = replayed.state.turn.number, replayed.game.awaiting_id == seat.player_id
    facts = {
        (NewsType.INVITED, 0): is_invited,
        (NewsType.STARTED, 0): table.first_seat is not None,
        (NewsType.YOUR_TURN, turn): is_my_turn,
        (NewsType.TURN_EXPIRING, turn): is_my_turn and replayed.game.warned_turn == turn,
        (NewsType.ENDED, 0): table.status in ENDED,
    }
    return [fact for fact, is_true in facts.items() if is_true]


class EventFeed(Feed[FeedEvent]):
    """The caller's events, each once and in order, for as long as they listen."""

    def __init__(self, caller: Caller, after: str | None) -> None:
        topic = Topic("news", caller.player.pk) if caller.player else Topic("events", caller.app.pk)
        super().__init__(caller, topic)
        # This refuses a bad cursor before the stream opens, and pins down what `now` is.
        present = list_events(caller, EventsQuery(after=after, limit=1)).cursor
        self.cursor = present if after == NOW else after

    def read(self, shared: SharedRead) -> Sequence[FeedEvent]:
        query = EventsQuery(after=self.cursor)
        part, self.cursor = shared.once(
            (self.topics[0], "events", self.cursor), lambda: list_events(self.caller, query)
        )
        self.has_more = part.has_more
        return part.items
