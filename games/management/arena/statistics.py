"""What a run of games shows, and how sure that is."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from games.management.arena.matches import Result

_Z = NormalDist().inv_cdf(0.975)


class Timing(NamedTuple):
    """CPU seconds a turn."""

    mean: float
    longest: float


class Summary(NamedTuple):
    games: int
    win_rate: float
    win_interval: tuple[float, float]
    margin: float
    # Half the width of the margin's 95% interval; None after a single deal.
    margin_error: float | None
    challenger: Timing
    opponent: Timing


def summarise(deals: Sequence[Sequence[Result]]) -> Summary:
    games = [game for deal in deals for game in deal]
    win_rate = fmean(game.win for game in games)
    # The games of one deal share a board and its cards, so the deal is the independent sample.
    margins = [fmean(game.margin for game in deal) for deal in deals]
    return Summary(
        games=len(games),
        win_rate=win_rate,
        win_interval=bound_win_rate(win_rate, len(games)),
        margin=fmean(margins),
        margin_error=_Z * stdev(margins) / sqrt(len(margins)) if len(margins) > 1 else None,
        challenger=_time([turn for game in games for turn in game.challenger_turns]),
        opponent=_time([turn for game in games for turn in game.opponent_turns]),
    )


def bound_win_rate(rate: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which unlike the usual one holds up near 0% and 100%."""
    prior = _Z**2 / games
    middle = (rate + prior / 2) / (1 + prior)
    reach = sqrt(prior * rate * (1 - rate) + prior**2 / 4) / (1 + prior)
    return max(middle - reach, 0), min(middle + reach, 1)


def _time(turns: Sequence[float]) -> Timing:
    return Timing(fmean(turns), max(turns))
