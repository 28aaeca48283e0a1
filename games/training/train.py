"""Train the bots' network by self-play, and print engine/bots/learned/network.json."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

from engine.bots.learned.network import Parameters
from games.training.console import add_shared_arguments, parse_count, parse_folder, show_progress
from games.training.samples import Samples, join, tabulate
from games.training.saved_games import BATCH, name_batch
from games.training.self_play import play_batch
from games.training.trainer import fit
from games.training.workers import start_workers

_GENERATIONS = [5000, 15_000, 30_000]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        type=parse_folder,
        help="where the games are kept; those that are already there are not played again",
    )
    parser.add_argument(
        "--games",
        type=parse_count,
        nargs="+",
        default=_GENERATIONS,
        help=f"games in each generation (default: {' '.join(map(str, _GENERATIONS))})",
    )
    add_shared_arguments(parser)


def run(folder: Path, games: list[int], seed: int, workers: int) -> None:
    samples: list[Samples] = []
    name = partial(name_batch, folder, seed)
    try:
        with start_workers(workers) as spread, show_progress() as progress:
            for generation, batches in enumerate(_list_batches(games), 1):
                if missing := [batch for batch in batches if not name(batch).exists()]:
                    parameters = fit(join(samples), seed) if samples else None
                    played = spread(partial(play_batch, folder, parameters, seed), missing)
                    title = f"Playing generation {generation}"
                    list(progress.track(played, len(missing), description=title))
                read, title = (
                    spread(tabulate, map(name, batches)),
                    f"Reading generation {generation}",
                )
                samples += progress.track(read, len(batches), description=title)
        print(_write(fit(join(samples), seed)))
    except KeyboardInterrupt:
        sys.exit(f"Interrupted; the same command goes on from the games in {folder}.")


def _list_batches(games: Sequence[int]) -> Iterator[list[range]]:
    """The numbers of the games in each batch of each generation."""
    for first, stop in pairwise([0, *accumulate(games)]):
        yield [range(start, min(start + BATCH, stop)) for start in range(first, stop, BATCH)]


def _write(parameters: Parameters) -> str:
    """With a line for each row of weights."""
    return json.dumps(parameters, separators=(",", ":")).replace("],", "],\n")
