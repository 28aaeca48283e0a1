"""What the `arena` and `tune` commands share: their options and their progress bar."""

from argparse import ArgumentParser, ArgumentTypeError

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from games.training.workers import count_cores


def add_shared_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="picks the deals (default: 0)")
    parser.add_argument(
        "--workers",
        type=parse_count,
        default=count_cores(),
        help="processes to play in (default: one for each core)",
    )


def parse_count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def show_progress() -> Progress:
    """A bar on standard error, if that is a terminal, so that the results can be piped."""
    console = Console(stderr=True)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )
