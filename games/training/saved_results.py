"""The arena's results on disk, so that a long run can be stopped and taken up again."""

import json
from pathlib import Path
from urllib.parse import quote

from engine.names import Tile
from engine.setup import Setup
from games.training.matches import Result, play_levels


def play_once(folder: Path | None, level: str, opponent: str, setup: Setup) -> list[Result]:
    """A deal's results, from the folder if it has them."""
    if folder is None:
        return play_levels(level, opponent, setup)
    parts = (level, opponent, str(setup.seats), *setup.expansions, setup.seed.hex()[:16])
    path = folder / f"{quote('+'.join(parts), safe='+@')}.json"
    if not path.exists():
        write_whole(path, json.dumps(play_levels(level, opponent, setup), default=sorted).encode())
    return [
        Result(win, margin, tuple(own), tuple(others), frozenset(map(Tile, tiles)))
        for win, margin, own, others, tiles in json.loads(path.read_bytes())
    ]


def write_whole(path: Path, content: bytes) -> None:
    """The file gets its name only once it is whole."""
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(content)
    unfinished.replace(path)
