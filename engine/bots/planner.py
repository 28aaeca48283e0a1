"""Choosing the rest of a turn from one seat's view, at a given strength."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from engine.bots.appraisal import Appraiser
from engine.bots.endgame import Endgame
from engine.bots.foresight import Foresight
from engine.bots.outlook import EVEN_ODDS, count_next_draw, look_out
from engine.bots.search import Effort, OutOfTime, Plan, Searcher, never
from engine.bots.weights import TUNED, Weights
from engine.hexes import Hexes
from engine.state import Action
from engine.view import View


class Strength(NamedTuple):
    effort: Effort
    # Positions to spend on looking past the end of the turn.
    foresight: int = 0
    weights: Weights = TUNED
    # Whether its last turn goes for the win.
    finishes: bool = False


MEDIUM = Strength(Effort(positions=0, movers=2))
HARD = Strength(Effort(positions=1000, movers=2), finishes=True)
EXPERT = Strength(Effort(positions=12_000, movers=3, plans=200), foresight=7000, finishes=True)
# Lighter than the expert, since a review plans every turn of a game.
COACH = Strength(Effort(positions=4000, movers=3, plans=100), foresight=3000, finishes=True)

# Layouts that differ in no more hexes than this are alike: two settlements stand elsewhere.
_ALIKE = 4


class Planner:
    """Plans for the seat to move. Its view is all that it knows."""

    def __init__(self, view: View, strength: Strength, out_of_time: OutOfTime = never) -> None:
        self._view, self._strength, self._out_of_time = view, strength, out_of_time
        self.outlook = look_out(view.position, view.table.first_seat or 0)
        if view.last_turn:
            rounds = (view.last_turn - view.turn.number) // len(view.table.seats)
            self.outlook = self.outlook._replace(turns_left=min(self.outlook.turns_left, rounds))
        if strength.foresight:
            # The appraisal stands for all later cards, and counting tells most about the next.
            counted = count_next_draw(view)
            odds = {terrain: (counted[terrain] + even) / 2 for terrain, even in EVEN_ODDS.items()}
            self.outlook = self.outlook._replace(odds=odds)
        appraiser = Appraiser(view.position, view.goals, self.outlook, strength.weights)
        self.searcher = Searcher(appraiser, strength.effort, out_of_time)

    def choose(self) -> Plan:
        best = max(self.weigh(self.searcher.search(self._view.position)), key=itemgetter(0))
        # A scenario with a limit on turns is played for gold, and not for the win.
        finishes = self._strength.finishes and not self._view.last_turn
        if self.outlook.turns_left or not finishes or self._out_of_time():
            return best
        endgame = Endgame(self._view, self._strength.weights, self._out_of_time)
        return endgame.choose(endgame.list_last_turns(best))

    def weigh(self, plans: Sequence[Plan], *, also: Plan | None = None) -> list[Plan]:
        """As many of the plans as the budget allows, each with its final worth.

        `also` is put before them and weighed in the same way, without cutting into their budget.
        """
        extra = [also] if also else []
        if not self._strength.foresight or len(plans) + len(extra) == 1 or self._out_of_time():
            return [*extra, *plans]
        foresight = Foresight(self._view, self.outlook, self._strength.weights, self._out_of_time)
        weighed = []
        for plan in put_distinct_first(plans):
            weighed.append(foresight.weigh(plan))
            if foresight.evaluated >= self._strength.foresight or self._out_of_time():
                break
        return [*map(foresight.weigh, extra), *weighed]


def plan_turn(view: View, strength: Strength, out_of_time: OutOfTime = never) -> tuple[Action, ...]:
    """The rest of the turn, up to and including the next action that draws a card."""
    return Planner(view, strength, out_of_time).choose().actions


def put_distinct_first(plans: Sequence[Plan]) -> Iterator[Plan]:
    """The best plans are mostly variants of one idea, and foresight tells more about another."""
    distinct: list[Hexes] = []
    variants = []
    for plan in plans:
        layout = plan.position.settlements[plan.position.seat]
        if all((layout ^ other).bit_count() > _ALIKE for other in distinct):
            distinct.append(layout)
            yield plan
        else:
            variants.append(plan)
    yield from variants
