"""What a run of games shows, and how sure that is."""

from collections.abc import Mapping, Sequence
from math import log10, sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from engine.names import Tile
from games.training.matches import Result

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
    # Those that the challenger ever used.
    tiles: frozenset[Tile]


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
        tiles=frozenset(tile for game in games for tile in game.tiles),
    )


def fit_ratings(results: Mapping[tuple[str, str], Summary], anchor: str) -> dict[str, int]:
    """The Elo ratings that best explain the wins (Bradley and Terry), with the anchor at 1000.

    Only those whom games link to the anchor have one. Each pairing is given one tie, so that a
    level that never lost has a finite rating.
    """
    strengths = {anchor: 1.0}
    for _ in results:
        strengths |= {one: 1.0 for pair in results if strengths.keys() & pair for one in pair}
    sides = [
        side
        for (one, other), result in results.items()
        if one in strengths and one != other
        for wins, games in [(result.win_rate * result.games + 0.5, result.games + 1)]
        for side in ((one, other, wins, games), (other, one, games - wins, games))
    ]
    for _ in range(5000 if sides else 0):
        for level, own in strengths.items():
            played = [side[1:] for side in sides if side[0] == level]
            expected = sum(games / (own + strengths[other]) for other, _, games in played)
            strengths[level] = sum(wins for _, wins, _ in played) / expected
    ratings = {
        level: 1000 + 400 * log10(own / strengths[anchor]) for level, own in strengths.items()
    }
    return {level: round(rating) for level, rating in ratings.items()} if sides else {}


def bound_win_rate(rate: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which unlike the usual one holds up near 0% and 100%."""
    prior = _Z**2 / games
    middle = (rate + prior / 2) / (1 + prior)
    reach = sqrt(prior * rate * (1 - rate) + prior**2 / 4) / (1 + prior)
    return max(middle - reach, 0), min(middle + reach, 1)


def _time(turns: Sequence[float]) -> Timing:
    return Timing(fmean(turns), max(turns))
