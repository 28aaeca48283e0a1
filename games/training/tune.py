"""Tune the bots' weights by self-play, and print them for engine/bots/weights.py."""

import sys
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress

from engine.bots.weights import TUNED, Weights
from games.training.console import add_shared_arguments, parse_count, show_progress
from games.training.tuner import tune
from games.training.workers import start_workers

# Beyond this, the noise of a few batches throws the weights anywhere.
_HIGHEST_RATE = 0.01


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trials",
        type=parse_count,
        default=10_000,
        help="deals to play, each from both seats (default: 10000)",
    )
    parser.add_argument(
        "--rate",
        type=_parse_rate,
        default=0.003,
        help="how far a trial moves the weights; lower is steadier (default: 0.003)",
    )
    parser.add_argument(
        "--resume",
        action="store_true",
        help="start from the weights in use, not from the first guesses",
    )
    add_shared_arguments(parser)


def run(trials: int, rate: float, resume: bool, seed: int, workers: int) -> None:
    start = weights = TUNED if resume else Weights()
    try:
        with start_workers(workers) as spread, show_progress() as progress:
            bar = progress.add_task("Tuning", total=trials)
            for done, reached in tune(start, trials, rate, seed, spread):
                weights = reached
                progress.update(bar, completed=done)
    except KeyboardInterrupt:
        sys.exit("Interrupted; these weights have not settled.")
    finally:
        lines = [f"    {name}={round(value, 3)}," for name, value in weights._asdict().items()]
        print("\n".join(["TUNED = Weights(", *lines, ")"]))


def _parse_rate(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= _HIGHEST_RATE:
            return float(text)
    raise ArgumentTypeError(f"{text!r} is not a number above 0 and up to {_HIGHEST_RATE}")
