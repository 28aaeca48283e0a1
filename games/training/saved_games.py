"""Training games on disk. Only the actions are kept, so the games outlast a change of features."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from engine.names import ActionType, Tile
from engine.setup import Setup
from engine.state import Action
from games.training.matches import draw_deal
from games.training.saved_results import write_whole

# Games in one file. An interrupted run loses at most this many for each worker.
BATCH = 500


class SavedGame(NamedTuple):
    seed: int
    number: int
    seats: int
    expansions: tuple[str, ...]
    actions: tuple[Action, ...] = ()

    def deal(self) -> Setup:
        return draw_deal("training", self.seed, self.number, self.seats, self.expansions)


def name_batch(folder: Path, seed: int, numbers: range) -> Path:
    return folder / f"{seed}-{numbers.start:07}-{numbers.stop:07}.json.gz"


def save(path: Path, games: Iterable[SavedGame]) -> None:
    write_whole(path, gzip.compress(json.dumps(list(games)).encode(), compresslevel=6))


def load(path: Path) -> list[SavedGame]:
    return [
        SavedGame(seed, number, seats, tuple(expansions), tuple(map(_read_action, actions)))
        for seed, number, seats, expansions, actions in json.loads(
            gzip.decompress(path.read_bytes())
        )
    ]


def _read_action(fields: tuple[str, str | None, int | None, int | None]) -> Action:
    kind, tile, origin, target = fields
    return Action(ActionType(kind), Tile(tile) if tile else None, origin, target)
