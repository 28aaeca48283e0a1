"""Loading games from their rows, by replaying the log. Who may see one is for `access` to say."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import prefetch_related_objects

from engine.game import apply, replay
from engine.names import ENDED, EntryType, Status
from engine.state import Entry, State
from games.common.errors import Code, Problem
from games.models import Game, LogEntry, Player, Seat
from games.models.log import ENTRY_COLUMNS, read_entry
from games.play import damage
from games.play.damage import DamagedGame

GAMES_KEPT = 2000


class History(NamedTuple):
    """A game's whole log, and the state that it leads to."""

    log: tuple[Entry, ...]
    state: State


# The newest history that this process has seen of each game, with its version and time. The time is
# needed because, after a restore from backup, other moves can reach the same version.
_kept: OrderedDict[object, tuple[tuple[int, datetime], History]] = OrderedDict()
_kept_lock = threading.Lock()


@dataclass(frozen=True)
class Replayed:
    """A game at one version, with its secrets. `presenting` turns it into what a caller may see."""

    game: Game
    seats: Sequence[Seat]
    state: State
    updated_at: datetime
    deadline: datetime | None
    rematch: Game | None = None


def load(game: Game, seats: Sequence[Seat] | None = None, version: int | None = None) -> Replayed:
    """The game as it stood at `version`, or at the version of its row."""
    seats = load_seats(game) if seats is None else seats
    version = check_version(game, version)
    if version == game.version:
        rematch = find_rematches([game]).get(game.public_id)
        state = load_history(game).state
        return Replayed(game, seats, state, game.updated_at, game.deadline, rematch)
    state = _replay(game, _read_rows(game, version), version).state
    times = game.log.filter(version=version).values_list("at", "deadline").first()
    return Replayed(game, seats, state, *times or (game.created_at, None))


def load_history(game: Game) -> History:
    return _recall(game) or _replay_whole(game, _read_rows(game, game.version))


def load_many(games: Sequence[Game]) -> list[Replayed]:
    """All of these that are not damaged, in a few queries."""
    seats, logs = defaultdict(list), defaultdict(list)
    for seat in Seat.objects.filter(game__in=games).select_related("player"):
        seats[seat.game_id].append(seat)
    known = {game.pk: _recall(game) for game in games}
    rows = LogEntry.objects.filter(game__in=[pk for pk, kept in known.items() if kept is None])
    columns = ("game", "version", *ENTRY_COLUMNS)
    for game_pk, version, *entry in rows.order_by("game", "version").values_list(*columns):
        logs[game_pk].append((version, entry))
    loaded, rematches = [], find_rematches(games)
    prefetch_related_objects([g for g in games if has_creator_left(g, seats[g.pk])], "creator")
    for game in games:
        with suppress(DamagedGame):
            log = [entry for version, entry in logs[game.pk] if version <= game.version]
            state = (known[game.pk] or _replay_whole(game, log)).state
            times, rematch = (game.updated_at, game.deadline), rematches.get(game.public_id)
            loaded.append(Replayed(game, seats[game.pk], state, *times, rematch))
    return loaded


def find_rematches(games: Sequence[Game]) -> dict[UUID | None, Game]:
    """The rematches of these games that are on offer or were played, by the old game's id."""
    ended = [game.public_id for game in games if game.status in ENDED]
    if not ended:
        return {}
    rematches = Game.objects.filter(rematch_of__in=ended).exclude(status=Status.ABORTED)
    return {game.rematch_of: game for game in rematches}


def find_creator(game: Game, seats: Sequence[Seat]) -> Player | None:
    """A creator who still has their seat was loaded with it."""
    if has_creator_left(game, seats):
        return game.creator
    return next((seat.player for seat in seats if seat.player_id == game.creator_id), None)


def has_creator_left(game: Game, seats: Sequence[Seat]) -> bool:
    return game.creator_id is not None and all(s.player_id != game.creator_id for s in seats)


def load_seats(game: Game) -> list[Seat]:
    return list(Seat.objects.filter(game=game).select_related("player"))


def load_log(game: Game, version: int) -> list[Entry]:
    """The entries up to `version`. Fold them inside `damage.guard`."""
    with damage.guard(game):
        return _read_entries(_read_rows(game, version), version)


def salvage(error: DamagedGame) -> State:
    """What to show for a damaged game that was aborted: its last sound position, as ended."""
    state = error.damage.state
    if state is None:
        raise error
    if state.table.status not in ENDED:
        state = apply(state, Entry(EntryType.ABORTED))
    return state._replace(version=error.game.version)


def check_version(game: Game, version: int | None) -> int:
    if version is not None and version > game.version:
        detail = f"The game has not reached version {version}; it is at {game.version}."
        raise Problem(Code.NOT_FOUND, detail, pointer="/version", version=game.version)
    return game.version if version is None else version


def remember(game: Game, history: History) -> None:
    """Keep the history of the game's row as it is now, once that is committed."""
    transaction.on_commit(partial(_keep, game.public_id, (game.version, game.updated_at), history))


def _read_rows(game: Game, version: int) -> list[tuple[Any, ...]]:
    rows = LogEntry.objects.filter(game=game.pk, version__lte=version).order_by("version")
    return list(rows.values_list(*ENTRY_COLUMNS))


def _replay_whole(game: Game, rows: Sequence[Sequence[Any]]) -> History:
    history = _replay(game, rows, game.version)
    if game.damaged_version is not None:
        damage.mark(game, None)
    remember(game, history)
    return history


def _replay(game: Game, rows: Sequence[Sequence[Any]], version: int) -> History:
    with damage.guard(game):
        log = tuple(_read_entries(rows, version))
        return History(log, replay(game.load_setup(), log))


def _read_entries(rows: Sequence[Sequence[Any]], version: int) -> list[Entry]:
    if len(rows) != version:
        raise LookupError(f"The log has {len(rows)} of its first {version} entries.")
    return [read_entry(*columns) for columns in rows]


def _keep(key: object, moment: tuple[int, datetime], history: History) -> None:
    with _kept_lock:
        _kept[key] = moment, history
        _kept.move_to_end(key)
        if len(_kept) > GAMES_KEPT:
            _kept.popitem(last=False)


def _recall(game: Game) -> History | None:
    moment, history = _kept.get(game.public_id, (None, None))
    is_current = moment == (game.version, game.updated_at) and game.damaged_version is None
    return history if is_current else None
