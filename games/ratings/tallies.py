"""A player's running totals of games, wins and gold: in all, and for each goal card."""

from typing import TypedDict

from games.models import Game, Standing
from games.models.standings import ALL_GAMES


class Share(TypedDict):
    """What one game adds to a player's tallies."""

    won: bool
    gold: dict[str, int]


def read_share(game: Game, seat: int) -> Share:
    score = game.result["seats"][seat]
    by_goal = {line["goal"]: line["gold"] for line in score["lines"]}
    return Share(won=score["rank"] == 1, gold={ALL_GAMES: score["gold"], **by_goal})


def add(standing: Standing, share: Share) -> None:
    _tally(standing, share, 1)


def remove(standing: Standing, share: Share) -> None:
    _tally(standing, share, -1)


def _tally(standing: Standing, share: Share, sign: int) -> None:
    for name, gold in share["gold"].items():
        games, wins, total = standing.tallies.pop(name, (0, 0, 0))
        if games + sign > 0:
            standing.tallies[name] = (games + sign, wins + sign * share["won"], total + sign * gold)
