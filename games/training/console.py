"""What the `arena`, `tune` and `train` commands share: their options and their progress bar."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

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


def parse_folder(text: str) -> Path:
    """It is made if it does not exist."""
    try:
        Path(text).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArgumentTypeError(f"{text!r} can't be used as a folder: {error.strerror}") from None
    return Path(text)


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
