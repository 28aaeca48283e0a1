"""Play bots against each other over seeded deals, and print how they did."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import TypeAlias

from rich import box
from rich.console import Console
from rich.table import Table

from engine.bots import BotLevel
from engine.names import Expansion
from engine.rulesets import NOMADS
from engine.setup import MAX_SEATS, MIN_SEATS
from games.training.console import add_shared_arguments, parse_count, parse_folder, show_progress
from games.training.matches import IllegalAction, draw_deal
from games.training.own_bots import LEVELS, import_function
from games.training.past_bots import import_bots
from games.training.saved_results import play_once
from games.training.statistics import Summary, Timing, fit_ratings, summarise
from games.training.workers import start_workers

Pairing: TypeAlias = tuple[str, str]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pairings",
        nargs="*",
        type=_parse_pairing,
        metavar="LEVEL:OPPONENT",
        help="such as hard:easy, expert:expert@COMMIT for the bot of an earlier commit, or "
        "module:function:easy for your own (default: all levels)",
    )
    parser.add_argument(
        "--games",
        type=parse_count,
        default=400,
        help="games for each pairing, rounded up to whole deals (default: 400)",
    )
    parser.add_argument(
        "--seats",
        type=int,
        choices=range(MIN_SEATS, MAX_SEATS + 1),
        default=MIN_SEATS,
        help="the level takes each seat in turn, and its opponent all others (default: 2)",
    )
    parser.add_argument("--nomads", action="store_true", help="play with the expansion")
    parser.add_argument(
        "--save",
        type=parse_folder,
        metavar="FOLDER",
        help="keep each deal's result there, and play only the deals that it lacks",
    )
    add_shared_arguments(parser)


def run(
    pairings: Sequence[Pairing],
    games: int,
    seats: int,
    nomads: bool,
    save: Path | None,
    seed: int,
    workers: int,
) -> None:
    expansions = (Expansion.NOMADS,) if nomads else ()
    deals = [draw_deal("arena", seed, n, seats, expansions) for n in range(ceil(games / seats))]
    table, summaries = _start_table(), {}
    try:
        with start_workers(workers) as spread, show_progress() as progress:
            for level, opponent in pairings or _list_ladder():
                played = spread(partial(play_once, save, level, opponent), deals)
                title = f"Deals of {level} against {opponent}"
                summary = summarise(list(progress.track(played, len(deals), description=title)))
                summaries[level, opponent] = summary
                table.add_row(level, opponent, *_describe(summary))
    except KeyboardInterrupt:
        sys.exit("Interrupted; the table has the pairings that finished.")
    except IllegalAction as error:
        sys.exit(str(error))
    finally:
        Console(width=140).print(table)
    if nomads:
        for (level, opponent), summary in summaries.items():
            unused = ", ".join(tile for tile in NOMADS.tiles if tile not in summary.tiles)
            print(f"Against {opponent}, {level} never used: {unused or 'nothing'}")
    if seats == MIN_SEATS and (ratings := fit_ratings(summaries, BotLevel.EASY)):
        names = dict.fromkeys([*LEVELS, *ratings])
        listed = (f"{name} {ratings[name]}" for name in names if name in ratings)
        print(f"Ratings: {', '.join(listed)}")


def _parse_pairing(text: str) -> Pairing:
    bot = rf"((?:{'|'.join(LEVELS)})(?:@\w[\w./~^-]*)?|[\w.]+:\w+)"
    if not (match := re.fullmatch(f"{bot}:{bot}", text)):
        raise ArgumentTypeError(
            f"{text!r} is not two levels such as hard:easy; the levels are {', '.join(LEVELS)}, "
            "or module:function for your own"
        )
    for name in {*match.groups()} - {*LEVELS}:
        try:
            if commit := name.partition("@")[2]:
                import_bots(commit)
            else:
                import_function(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise ArgumentTypeError(f"{name} can't be imported: {error}") from None
    return match[1], match[2]


def _list_ladder() -> list[Pairing]:
    pairings: list[Pairing] = []
    for below, level in pairwise(BotLevel):
        if level in (BotLevel.MEDIUM, BotLevel.HARD, BotLevel.EXPERT):
            pairings.append((level, BotLevel.EASY))
        pairings.append((level, below))
    return pairings


def _start_table() -> Table:
    table = Table("Level", "Against", box=box.MARKDOWN)
    for title in ("Games", "Wins", "95% interval", "Margin", "CPU ms (max)", "Opponent's ms (max)"):
        table.add_column(title, justify="right")
    return table


def _describe(summary: Summary) -> list[str]:
    low, high = summary.win_interval
    error = "" if summary.margin_error is None else f" ± {summary.margin_error:.1f}"
    return [
        str(summary.games),
        f"{summary.win_rate:.1%}",
        f"{low:.1%} to {high:.1%}",
        f"{summary.margin:+.1f}{error}",
        _describe_timing(summary.challenger),
        _describe_timing(summary.opponent),
    ]


def _describe_timing(timing: Timing) -> str:
    return f"{1000 * timing.mean:.1f} ({1000 * timing.longest:.0f})"
