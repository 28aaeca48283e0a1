"""Saved games as rows of numbers for the network to learn from."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.bots.learned.features import BLOCKS, describe
from engine.bots.learned.prospects import Deal
from engine.game import apply, start_game, to_entry
from engine.names import ActionType, Expansion
from engine.state import Position
from games.training import saved_games
from games.training.matches import draw_deal
from games.training.saved_games import SavedGame

Array = Any


class Samples(NamedTuple):
    """One seat's moments of one game follow each other."""

    # A row for each moment, with zeros in the blocks that are not in play.
    rows: Array
    # For each row, how many more rows that seat's game has.
    left: Array


@cache
def lay_out_columns() -> dict[str, slice]:
    """Where each block lies in a row. Deals are described until every block has turned up."""
    widths: dict[str, int] = {}
    setups = (draw_deal("columns", 0, number, 2, (Expansion.NOMADS,)) for number in count())
    while len(widths) < len(BLOCKS):
        position = start_game(setup := next(setups)).position
        deal = Deal(position.board, setup.goals, 0)
        widths |= zip(deal.blocks, map(len, describe(deal, position, 0)), strict=True)
    stops = accumulate(widths[block] for block in BLOCKS)
    return {b: slice(stop - widths[b], stop) for b, stop in zip(BLOCKS, stops, strict=True)}


def tabulate(path: Path) -> Samples:
    return join(story for game in saved_games.load(path) for story in _tell_stories(game))


def join(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def _tell_stories(game: SavedGame) -> Iterator[Samples]:
    """For each seat: how it stood after its own turns, after one rival's, and at the end."""
    *moments, end = _replay(game)
    deal, columns = Deal(end.board, game.deal().goals, 0), lay_out_columns()
    for seat in range(game.seats):
        rival = (seat + 1 + game.number % (game.seats - 1)) % game.seats
        chosen = [*(moment for moment in moments if moment.seat in (seat, rival)), end]
        rows = np.zeros((len(chosen), columns[BLOCKS[-1]].stop), np.int8)
        described = zip(*(describe(deal, moment, seat) for moment in chosen), strict=True)
        for block, numbers in zip(deal.blocks, described, strict=True):
            rows[:, columns[block]] = np.array(numbers).clip(-127, 127)
        yield Samples(rows, np.arange(len(rows), dtype=np.int16)[::-1])


def _replay(game: SavedGame) -> Iterator[Position]:
    """The position after the last action of each turn."""
    state = start_game(game.deal())
    for action in game.actions:
        if action.type is ActionType.END_TURN:
            yield state.position
        state = apply(state, to_entry(state.position.seat, action))
