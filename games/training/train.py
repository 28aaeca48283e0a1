"""Train `master`'s network by self-play, and print engine/bots/learned/parameters.py."""

from argparse import ArgumentParser
from functools import partial
from textwrap import fill

from engine.bots.learned.network import Parameters
from games.training.console import add_shared_arguments, parse_count, show_progress
from games.training.self_play import play_game
from games.training.trainer import Samples, fit
from games.training.workers import start_workers

HEAD = '''"""The network's weights, as `kingdom train` prints them."""

from engine.names import Goal

TRAINED = {'''


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--games",
        type=parse_count,
        nargs="+",
        default=[2000, 3000, 5000],
        help="games in each generation (default: 2000 3000 5000)",
    )
    add_shared_arguments(parser)


def run(games: list[int], seed: int, workers: int) -> None:
    samples, parameters, done = Samples(), None, 0
    with start_workers(workers) as spread, show_progress() as progress:
        for generation, count in enumerate(games, 1):
            played = spread(partial(play_game, parameters, seed), range(done, done := done + count))
            for stories in progress.track(played, count, description=f"Generation {generation}"):
                samples.add(stories)
            parameters = fit(samples, seed)
    print(write_module(parameters or {}))


def write_module(parameters: Parameters) -> str:
    lines = [HEAD]
    for line, (inputs, outputs) in parameters.items():
        text = fill("; ".join(" ".join(map(str, row)) for row in (*inputs, outputs)), 100)
        lines.append(f'    Goal.{line.name}: """\n{text}\n""",')
    return "\n".join([*lines, "}"])
