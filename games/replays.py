"""Loading games from their rows, by replaying the log."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache, partial

from django.db import transaction

from engine.game import replay
from engine.hexes import BY_NAME
from engine.names import EndReason, EntryType, Tile
from engine.state import Entry, State
from games import access, statements
from games.access import Caller
from games.errors import Code, Problem
from games.models import Game, LogEntry, Seat

STATES_KEPT = 2000

# The newest state that this process has seen of each game. The time is part of its mark because,
# after a restore from backup, one version can be reached again by other moves.
_states: OrderedDict[object, tuple[tuple[int, datetime], State]] = OrderedDict()
_states_lock = threading.Lock()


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
    game, seats = access.find_game(caller, game_id)
    access.require_sight(caller, game, seats)
    return game, seats


def load(game: Game, seats: Sequence[Seat] | None = None, version: int | None = None) -> Replayed:
    """The game as it stood at `version`, or at the version of its row."""
    seats = load_seats(game) if seats is None else seats
    version = check_version(game, version)
    if version == game.version:
        state = _recall(game) or remember(game, replay_log(game, version))
        return Replayed(game, seats, state, game.updated_at, game.deadline)
    times = game.log.filter(version=version).values_list("at", "deadline").first()
    return Replayed(game, seats, replay_log(game, version), *times or (game.created_at, None))


def load_many(games: Sequence[Game]) -> list[Replayed]:
    """Two queries at most, however many games there are."""
    seats, logs = defaultdict(list), defaultdict(list)
    for seat in Seat.objects.filter(game__in=games).select_related("player"):
        seats[seat.game_id].append(seat)
    known = {game.pk: _recall(game) for game in games}
    rows = LogEntry.objects.filter(game__in=[pk for pk, state in known.items() if state is None])
    for game_pk, *columns in rows.order_by("game", "version").values_list(
        "game", *statements.ENTRY_COLUMNS
    ):
        logs[game_pk].append(read_entry(*columns))
    return [
        Replayed(
            game,
            seats[game.pk],
            known[game.pk]
            or remember(game, replay(game.load_setup(), logs[game.pk][: game.version])),
            game.updated_at,
            game.deadline,
        )
        for game in games
    ]


def replay_log(game: Game, version: int) -> State:
    return replay(game.load_setup(), load_log(game, version))


def load_seats(game: Game) -> list[Seat]:
    return list(Seat.objects.filter(game=game).select_related("player"))


def load_log(game: Game, version: int) -> list[Entry]:
    # Without a lock, entries newer than the game's row may have been committed by now.
    return [read_entry(*columns) for columns in statements.read_log(game, version)]


def check_version(game: Game, version: int | None) -> int:
    if version is not None and version > game.version:
        detail = f"The game has not reached version {version}; it is at {game.version}."
        raise Problem(Code.NOT_FOUND, detail, pointer="/version", version=game.version)
    return game.version if version is None else version


@lru_cache(maxsize=16384)
def read_entry(
    kind: str,
    seat: int | None,
    tile: str | None,
    origin: str | None,
    target: str | None,
    bot: str | None,
    reason: str | None,
) -> Entry:
    """Cached, since games are made of the same few thousand entries."""
    used, why = Tile(tile) if tile else None, EndReason(reason) if reason else None
    start, end = (BY_NAME.get(name or "") for name in (origin, target))
    return Entry(EntryType(kind), seat, used, start, end, bot, why)


def remember(game: Game, state: State) -> State:
    """Keep the state of the game's row as it is now, once that is committed."""
    transaction.on_commit(partial(_keep, game.public_id, (game.version, game.updated_at), state))
    return state


def _keep(key: object, mark: tuple[int, datetime], state: State) -> None:
    with _states_lock:
        _states[key] = mark, state
        _states.move_to_end(key)
        if len(_states) > STATES_KEPT:
            _states.popitem(last=False)


def _recall(game: Game) -> State | None:
    mark, state = _states.get(game.public_id, (None, None))
    return state if mark == (game.version, game.updated_at) else None
