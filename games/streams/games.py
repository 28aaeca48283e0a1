"""Following one game: its log, or its state."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from datetime import datetime
from functools import partial
from typing import TypeVar

from pydantic import BaseModel

from engine.names import ENDED
from games.accounts.callers import Caller
from games.accounts.sight import Reader
from games.models import Game, Seat
from games.play import replays
from games.play.access import find_game, find_seat, load_game, require_sight
from games.play.handover import NewEntries
from games.play.log import read_entries, refuse_history, require_reached
from games.play.presenting import present_game
from games.play.shapes import games as shapes
from games.play.shapes.log import LogEntry
from games.runtime.announcements import Topic
from games.streams.feeds import Feed, SharedRead

T = TypeVar("T")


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

    def take(self, parcel: BaseModel) -> Sequence[T] | None:
        if not isinstance(parcel, NewEntries):
            return None
        if parcel.moment[0] <= self.cursor and parcel.moment[1] <= self._seen[1]:
            # The last read has come across these entries already.
            return ()
        items = self._show(parcel) if parcel.after == self._seen else None
        if items is not None:
            self._seen, self.cursor, self.is_over = parcel.moment, parcel.moment[0], parcel.is_over
        return items

    @abstractmethod
    def _show(self, parcel: NewEntries) -> Sequence[T] | None: ...

    @abstractmethod
    def _read_changes(
        self, shared: SharedRead, game: Game, seats: Sequence[Seat]
    ) -> Sequence[T]: ...


class LogFeed(_GameFeed[LogEntry]):
    """Every entry once, in order, until the game ends."""

    def _show(self, parcel: NewEntries) -> Sequence[LogEntry]:
        return parcel.entries

    def _read_changes(
        self, shared: SharedRead, game: Game, seats: Sequence[Seat]
    ) -> Sequence[LogEntry]:
        read = partial(read_entries, game, self.cursor, game.version, with_gold=game.running_scores)
        return shared.once((game.pk, "log", self.cursor), read)


class StateFeed(_GameFeed[shapes.Game]):
    """The game as the caller sees it: now, and after each change. A slow reader gets the newest."""

    def _show(self, parcel: NewEntries) -> Sequence[shapes.Game] | None:
        if parcel.game is None or self.must_query_to_show_players:
            return None
        if (viewer := self._name_viewer(parcel.game.seats)) not in parcel.views:
            parcel.views[viewer] = present_game(parcel.game, self.caller)
        return [parcel.views[viewer]]

    def _read_changes(
        self, shared: SharedRead, game: Game, seats: Sequence[Seat]
    ) -> Sequence[shapes.Game]:
        key = (game.pk, "view", self._name_viewer(seats))
        return shared.once(key, lambda: [present_game(replays.load(game, seats), self.caller)])

    def _name_viewer(self, seats: Sequence[Seat]) -> Hashable:
        """All that `present_game` asks of a caller."""
        seat = find_seat(self.caller, seats)
        return Reader.of(self.caller).kind, seat and seat.number


def _has_moment(game: Game, version: int, at: datetime) -> bool:
    """Whether the game still has this version as of this time.

    After a database has lost commits, their versions are used again, but with other times.
    """
    if version >= game.version:
        return (game.version, game.updated_at) == (version, at)
    return version == 0 or game.log.filter(version=version, at=at).exists()
