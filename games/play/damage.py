"""Games whose log no longer replays. Each is set aside, so that it fails nothing but itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db import Error as DatabaseError

from engine.errors import BrokenLog, Refusal
from engine.game import apply, begin
from engine.state import State
from games.common.errors import Code, Problem
from games.models import Game
from games.models.log import ENTRY_COLUMNS, read_entry


class Damage(NamedTuple):
    # The first entry that does not replay, or 0 if the set-up can't be read.
    version: int
    # For operators only: it can quote stored values.
    reason: str
    # The game just before that entry.
    state: State | None


class DamagedGame(Problem):
    def __init__(self, game: Game, damage: Damage) -> None:
        detail = "This game's log no longer replays, so it is set aside. The app can abort it."
        super().__init__(Code.GAME_DAMAGED, detail, game=str(game), version=damage.version)
        self.game, self.damage = game, damage


@contextmanager
def guard(game: Game) -> Iterator[None]:
    """Wrap code that folds the game's log. If it fails because of the log, say so."""
    try:
        yield
    except (DatabaseError, Problem):
        raise
    except Exception as error:
        damage = find_damage(game)
        if damage is None:
            raise
        mark(game, damage.version)
        raise DamagedGame(game, damage) from error


@contextmanager
def keep_mark() -> Iterator[None]:
    """Wrap a transaction, so that its rollback does not undo the mark on a damaged game."""
    try:
        yield
    except DamagedGame as error:
        mark(error.game, error.damage.version)
        raise


def mark(game: Game, version: int | None) -> None:
    """Mark a game as damaged, so that lists can find it. A read that replays lifts the mark."""
    game.damaged_version = version
    Game.objects.filter(pk=game.pk).exclude(damaged_version=version).update(damaged_version=version)


def find_damage(game: Game) -> Damage | None:
    rows = game.log.values_list("version", *ENTRY_COLUMNS)
    columns_of = {version: columns for version, *columns in rows}
    try:
        state = begin(game.load_setup())
    except Exception as error:
        return Damage(0, f"The set-up can't be read: {error!r}", None)
    for version in range(1, game.version + 1):
        if version not in columns_of:
            return Damage(version, f"Entry {version} is missing.", state)
        try:
            state = apply(state, read_entry(*columns_of[version]))
        except Refusal as refusal:
            return Damage(version, str(BrokenLog(version, refusal)), state)
        except Exception as error:
            return Damage(version, f"Entry {version} can't be read: {error!r}", state)
    return None
