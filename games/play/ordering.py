"""The orders in which games are listed, and the cursors that name a place in them."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from engine.names import Status
from games.common.paging import read_cursor, read_kind, write_cursor
from games.models import Game
from games.play.shapes.games import Order

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)
_BOUNDS = (2**56, 2**128)


class _Run(NamedTuple):
    """Games that are sorted by one time, and then by id."""

    cursor_kind: str
    field: str
    among: Q = Q()
    earliest_first: bool = False

    def sort(self, games: QuerySet[Game], cursor: str | None) -> QuerySet[Game]:
        sign, beyond = ("", "gt") if self.earliest_first else ("-", "lt")
        games = games.filter(self.among).order_by(f"{sign}{self.field}", f"{sign}public_id")
        if cursor is None:
            return games
        ticks, number = read_cursor(cursor, self.cursor_kind, *_BOUNDS)
        at, public_id = _EPOCH + ticks * _TICK, UUID(int=number)
        follows = Q((f"{self.field}__{beyond}", at)) | Q((f"public_id__{beyond}", public_id))
        return games.filter(follows, Q((f"{self.field}__{beyond}e", at)))

    def write_cursor(self, game: Game) -> str:
        ticks = (getattr(game, self.field) - _EPOCH) // _TICK
        return write_cursor(self.cursor_kind, ticks, game.public_id.int)


_IS_TIMED = Q(status=Status.ACTIVE, deadline__isnull=False)
# By deadline there are two runs, since a single sort would have to read every ended game too.
_RUNS = {
    Order.UPDATED: [_Run("game", "updated_at")],
    Order.CREATED: [_Run("created", "created_at")],
    Order.DEADLINE: [
        _Run("deadline", "deadline", _IS_TIMED, earliest_first=True),
        _Run("untimed", "updated_at", ~_IS_TIMED),
    ],
}


def read_in_order(
    games: QuerySet[Game], order: Order, cursor: str | None, count: int
) -> dict[str, Game]:
    """Up to `count` of the games that follow the cursor, each under its own cursor."""
    runs, found = _RUNS[order], dict[str, Game]()
    kinds = [run.cursor_kind for run in runs]
    kind = cursor and read_kind(cursor)
    for run in runs[kinds.index(kind) if kind in kinds else 0 :]:
        if len(found) < count:
            rows = run.sort(games, cursor)[: count - len(found)]
            found |= {run.write_cursor(game): game for game in rows}
        cursor = None
    return found
