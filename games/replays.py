"""Loading games from their rows, by replaying the log."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from engine.game import replay
from engine.hexes import BY_NAME
from engine.names import EndReason, EntryType, Tile
from engine.state import Entry, State
from games import access
from games.access import Caller
from games.errors import Code, Problem
from games.models import Game, LogEntry, Seat

ENTRY_COLUMNS = ("type", "seat", "tile", "origin", "target", "bot", "reason")


@dataclass(frozen=True)
class Replayed:
    """A game at one version, secrets and all. `games.present` makes it fit to show."""

    game: Game
    seats: Sequence[Seat]
    state: State
    updated_at: datetime
    deadline: datetime | None


def find(caller: Caller, game_id: str) -> tuple[Game, list[Seat]]:
    """The rows of a game that the caller may see."""
    game = access.find_game(caller, game_id)
    seats = load_seats(game)
    access.require_sight(caller, game, seats)
    return game, seats


def load(game: Game, seats: Sequence[Seat] | None = None, version: int | None = None) -> Replayed:
    """The game as it stood at `version`, or at the version of its row."""
    seats = load_seats(game) if seats is None else seats
    version = check_version(game, version)
    state = replay(game.load_setup(), load_log(game, version))
    if version == game.version:
        return Replayed(game, seats, state, game.updated_at, game.deadline)
    times = game.log.filter(version=version).values_list("at", "deadline").first()
    return Replayed(game, seats, state, *times or (game.created_at, None))


def load_many(games: Sequence[Game]) -> list[Replayed]:
    """Two queries, however many games there are."""
    seats, logs = defaultdict(list), defaultdict(list)
    for seat in Seat.objects.filter(game__in=games).select_related("player"):
        seats[seat.game_id].append(seat)
    rows = LogEntry.objects.filter(game__in=games).order_by("game", "version")
    for game_pk, *columns in rows.values_list("game", *ENTRY_COLUMNS):
        logs[game_pk].append(read_entry(*columns))
    return [
        Replayed(
            game,
            seats[game.pk],
            replay(game.load_setup(), logs[game.pk][: game.version]),
            game.updated_at,
            game.deadline,
        )
        for game in games
    ]


def load_seats(game: Game) -> list[Seat]:
    return list(Seat.objects.filter(game=game).select_related("player"))


def load_log(game: Game, version: int) -> list[Entry]:
    # Without a lock, entries newer than the game's row may have been committed by now.
    rows = LogEntry.objects.filter(game=game, version__lte=version).order_by("version")
    return [read_entry(*columns) for columns in rows.values_list(*ENTRY_COLUMNS)]


def check_version(game: Game, version: int | None) -> int:
    if version is not None and version > game.version:
        detail = f"The game has not reached version {version}; it is at {game.version}."
        raise Problem(Code.NOT_FOUND, detail, pointer="/version", version=game.version)
    return game.version if version is None else version


@lru_cache(maxsize=16384)
def read_entry(
    kind: str, seat: int | None, tile: str, origin: str, target: str, bot: str, reason: str
) -> Entry:
    """Cached, since games are made of the same few thousand entries."""
    used = Tile(tile) if tile else None
    why = EndReason(reason) if reason else None
    return Entry(
        EntryType(kind), seat, used, BY_NAME.get(origin), BY_NAME.get(target), bot or None, why
    )
