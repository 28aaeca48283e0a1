"""What streams send. A feed keeps a cursor, and each read gives what lies past it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Any, Generic, TypeVar

from django.db import InterfaceError, OperationalError
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from engine.names import ENDED
from games.accounts.callers import Caller, confirm
from games.accounts.sight import Reader
from games.events.sequencing import sequence_all
from games.models import ApiKey, FeedHead, Game, Player, Recipient, Seat, Token
from games.play import replays
from games.play.access import find_game, find_seat, load_game, require_sight
from games.play.log import read_entries, refuse_history, require_reached
from games.play.presenting import present_game
from games.play.shapes import games as shapes
from games.play.shapes.log import LogEntry
from games.runtime.announcements import Topic

T = TypeVar("T")


class SharedRead:
    """One round of reading. What several feeds need is read or worked out once."""

    def __init__(self, feeds: "Sequence[Feed[Any]]") -> None:
        self.feeds = feeds
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]  # type: ignore[no-any-return]


class Feed(ABC, Generic[T]):
    """Creating a feed and reading it both use the database, and both check the caller's rights."""

    is_over = False
    # Whether the last read left items for the next.
    has_more = False

    def __init__(self, caller: Caller, *topics: Topic) -> None:
        self.caller = caller
        kind: Any = "token" if isinstance(caller.credential, Token) else "key"
        player = [Topic("player", caller.player.pk)] if caller.player else []
        self.credentials = (Topic(kind, caller.credential.pk), *player)
        self.topics = [*topics, *self.credentials]

    @abstractmethod
    def read(self, shared: SharedRead) -> Sequence[T]:
        """For `read_together`, which has checked the credential."""


class CredentialFeed(Feed[None]):
    """Has no items. It raises once its credential is revoked, which closes an idle WebSocket."""

    def read(self, shared: SharedRead) -> Sequence[None]:
        return ()


class _GameFeed(Feed[T]):
    def __init__(self, caller: Caller, game_id: str, after: int | None) -> None:
        game, _ = find_game(caller, game_id)
        super().__init__(caller, Topic("game", game.pk))
        self._public_id = game.public_id
        self.cursor = game.version - 1 if after is None else require_reached(game, after)
        self._seen = game.version, game.updated_at
        self.is_over = game.status in ENDED and self.cursor >= game.version

    def read(self, shared: SharedRead) -> Sequence[T]:
        game, seats = shared.once(self._public_id, partial(load_game, self._public_id))
        require_sight(self.caller, game, seats)
        if not shared.once((game.pk, self._seen), lambda: _has_moment(game, *self._seen)):
            raise refuse_history()
        items = self._read_changes(shared, game, seats) if game.version > self.cursor else ()
        self.cursor, self.is_over = game.version, game.status in ENDED
        self._seen = game.version, game.updated_at
        return items

    @abstractmethod
    def _read_changes(
        self, shared: SharedRead, game: Game, seats: Sequence[Seat]
    ) -> Sequence[T]: ...


class LogFeed(_GameFeed[LogEntry]):
    """Every entry once, in order, until the game ends."""

    def _read_changes(
        self, shared: SharedRead, game: Game, seats: Sequence[Seat]
    ) -> Sequence[LogEntry]:
        key = (game.pk, "log", self.cursor)
        return shared.once(key, lambda: read_entries(game, self.cursor, game.version))


class StateFeed(_GameFeed[shapes.Game]):
    """The game as the caller sees it: now, and after each change. A slow reader gets the newest."""

    def _read_changes(
        self, shared: SharedRead, game: Game, seats: Sequence[Seat]
    ) -> Sequence[shapes.Game]:
        caller, seat = self.caller, find_seat(self.caller, seats)
        # All that `present_game` asks of a caller.
        key = (game.pk, "view", Reader.of(caller).kind, seat and seat.number)
        return shared.once(key, lambda: [present_game(replays.load(game, seats), caller)])


def read_together(feeds: Sequence[Feed[Any]]) -> list[Sequence[Any] | Exception]:
    """Each feed's new items, or why it has none. Every credential is checked again first."""
    shared, outcomes = SharedRead(feeds), list[Sequence[Any] | Exception]()
    working = read_fingerprints({topic for feed in feeds for topic in feed.credentials})
    for feed in feeds:
        try:
            if not all(topic in working for topic in feed.credentials):
                # This raises the error that says why the credential no longer works.
                confirm(feed.caller)
            outcomes.append(feed.read(shared))
        except (OperationalError, InterfaceError) as error:
            # The feeds before this one have moved their cursors, so their items must get through.
            return outcomes + [error] * (len(feeds) - len(outcomes))
        except Exception as error:
            outcomes.append(error)
    return outcomes


def read_fingerprints(topics: Iterable[Topic]) -> dict[Topic, Hashable]:
    """For each topic, a value that changes when it does. A credential that has ended has none."""
    pks = defaultdict(list)
    for kind, pk in topics:
        pks[kind].append(pk)
    if pks.keys() & {"news", "events"}:
        # The sweep does this too, but not while Redis or the workers are away.
        sequence_all()
    return {
        Topic(kind, row[0]): row
        for kind, wanted in pks.items()
        for row in _select_fingerprints(kind).filter(pk__in=wanted)
    }


def _select_fingerprints(kind: str) -> QuerySet[Any, Any]:
    match kind:
        case "game":
            return Game.objects.values_list("pk", "version", "updated_at")
        case "news":
            own = Recipient.objects.filter(player=OuterRef("pk")).order_by("-position")
            return Player.objects.values_list("pk", Subquery(own.values("position")[:1]))
        case "events":
            return FeedHead.objects.values_list("pk", "position")
        case "player":
            players = Player.objects.filter(external_id__isnull=False, banned_at=None)
            return players.values_list("pk")
        case "key":
            return ApiKey.objects.filter(revoked_at=None).values_list("pk")
        case _:
            return Token.objects.filter(expires_at__gt=timezone.now()).values_list("pk")


def _has_moment(game: Game, version: int, at: datetime) -> bool:
    """Whether the game still has this version as of this time.

    After a database has lost commits, their versions are used again, but with other times.
    """
    if version >= game.version:
        return (game.version, game.updated_at) == (version, at)
    return version == 0 or game.log.filter(version=version, at=at).exists()
