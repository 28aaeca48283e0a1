"""The stars that a game of a scenario earns, on the server and offline alike."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.names import EndReason
from engine.scoring import score_game
from engine.state import State

MAX_STARS = 3
MAX_STAR_GOLD = 1000


class Earned(NamedTuple):
    """The better of two games has more stars, or else more gold."""

    stars: int
    gold: int


def award_stars(state: State, needed: Sequence[int], *, must_win: bool) -> Earned | None:
    """What the first seat earned, or None unless every seat played the game to its end.

    `needed` is the gold for each star. A shared first place is a win.
    """
    if state.table.end_reason is not EndReason.COMPLETED or state.table.leavers:
        return None
    own = score_game(state)[0]
    if must_win and own.rank > 1:
        # A scenario without stars unlocks the next with any result, so its loser must get none.
        return Earned(0, own.gold) if needed else None
    return Earned(sum(own.gold >= gold for gold in needed), own.gold)
