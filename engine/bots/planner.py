"""Choosing the rest of a turn from one seat's view, at a given strength."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from engine.bots.appraisal import Appraiser
from engine.bots.endgame import Endgame
from engine.bots.foresight import Foresight
from engine.bots.judgement import Judge
from engine.bots.learned.network import Network, load_trained
from engine.bots.outlook import EVEN_ODDS, count_next_draw, look_out
from engine.bots.search import Effort, OutOfTime, Plan, Searcher, never
from engine.bots.weights import TUNED, Weights
from engine.hexes import Hexes
from engine.state import Action
from engine.view import View


class Strength(NamedTuple):
    effort: Effort
    weights: Weights = TUNED
    # Whether its last turn goes for the win.
    finishes: bool = False
    # Gives the network that judges its plans. A bot that has one also counts cards.
    network: Callable[[], Network] | None = None
    # Positions to spend on its next turn, whose plans the network judges too.
    foresight: int = 0
    # How many plans it plays out in its last turn, in the one before, and so on.
    played_out: tuple[int, ...] = (1,)


MEDIUM = Strength(Effort(positions=0, movers=2))
HARD = Strength(Effort(positions=1000, movers=2), finishes=True)
EXPERT = Strength(
    Effort(5500, movers=8, plans=64, prunes=True), finishes=True, network=load_trained
)
MASTER = EXPERT._replace(
    effort=Effort(100_000, movers=8, plans=300, prunes=True), foresight=50_000, played_out=(10, 4)
)
# Lighter than the expert, since a review plans every turn of a game.
COACH = EXPERT._replace(effort=Effort(2000, movers=8, plans=24, prunes=True))

# Positions to spend, in the last turn, on a rival's reply.
_LAST_REPLY = 1500
# Layouts that differ in no more hexes than this are alike: two settlements stand elsewhere.
_ALIKE = 4
# The very best plans are worth telling apart, alike or not.
_VERY_BEST = 3


class Planner:
    """Plans for the seat to move. Its view is all that it knows."""

    def __init__(self, view: View, strength: Strength, out_of_time: OutOfTime = never) -> None:
        self._view, self._strength, self._out_of_time = view, strength, out_of_time
        self.outlook = look_out(view.position, view.table.first_seat or 0)
        # The network knows only games that are played to their end.
        self._is_cut_short = False
        if view.last_turn:
            rounds = (view.last_turn - view.turn.number) // len(view.table.seats)
            self._is_cut_short = rounds < self.outlook.turns_left
            self.outlook = self.outlook._replace(turns_left=min(self.outlook.turns_left, rounds))
        if strength.network:
            # The appraisal stands for all later cards, and counting tells most about the next.
            counted = count_next_draw(view)
            odds = {terrain: (counted[terrain] + even) / 2 for terrain, even in EVEN_ODDS.items()}
            self.outlook = self.outlook._replace(odds=odds)
        appraiser = Appraiser(view.position, view.goals, self.outlook, strength.weights)
        self.searcher = Searcher(appraiser, strength.effort, out_of_time)

    def choose(self) -> Plan:
        plans = self.weigh(self.searcher.search(self._view.position))
        turns_left, played_out = self.outlook.turns_left, self._strength.played_out
        # A scenario with a limit on turns is played for gold, and not for the win.
        finishes = self._strength.finishes and not self._view.last_turn
        if turns_left >= len(played_out) or not finishes or self._out_of_time():
            return plans[0]
        endgame = Endgame(self._view, self._strength.weights, self._out_of_time)
        best, *others = islice(_put_distinct_first(plans), played_out[turns_left])
        if turns_left:
            return endgame.choose([best, *others])
        return endgame.choose([*endgame.list_last_turns(best), *map(endgame.use_tiles, others)])

    def weigh(self, plans: Sequence[Plan], *, also: Plan | None = None) -> list[Plan]:
        """As many of the plans as the budget allows, each with its final worth, the best first.

        `also` is put before them and weighed in the same way, without cutting into their budget.
        """
        extra, strength = [also] if also else [], self._strength
        if not strength.network or len(plans) + len(extra) == 1 or self._out_of_time():
            return [*extra, *plans]
        if self._is_cut_short or not self.outlook.turns_left:
            foresight = Foresight(self._view, self.outlook, strength.weights, self._out_of_time)
            budget = strength.foresight or strength.effort.positions
            return self._look_ahead(
                foresight, budget if self.outlook.turns_left else _LAST_REPLY, plans, extra
            )
        judge = Judge(self._view, strength.network())
        extra, ranked = list(map(judge.weigh, extra)), judge.rank(plans)
        if not strength.foresight or self._out_of_time():
            return [*extra, *ranked]
        foresight = Foresight(self._view, self.outlook, strength.weights, self._out_of_time, judge)
        return self._look_ahead(foresight, strength.foresight, ranked, extra)

    def _look_ahead(
        self, foresight: Foresight, budget: int, plans: Sequence[Plan], extra: Sequence[Plan]
    ) -> list[Plan]:
        weighed = []
        for plan in _put_distinct_first(plans):
            weighed.append(foresight.weigh(plan))
            if foresight.evaluated >= budget or self._out_of_time():
                break
        return [*map(foresight.weigh, extra), *sorted(weighed, key=itemgetter(0), reverse=True)]


def plan_turn(view: View, strength: Strength, out_of_time: OutOfTime = never) -> tuple[Action, ...]:
    """The rest of the turn, up to and including the next action that draws a card."""
    return Planner(view, strength, out_of_time).choose().actions


def _put_distinct_first(plans: Sequence[Plan]) -> Iterator[Plan]:
    """The best plans are mostly variants of one idea, and there is more to learn about another."""
    distinct: list[Hexes] = []
    variants = []
    for rank, plan in enumerate(plans):
        layout = plan.position.settlements[plan.position.seat]
        if rank < _VERY_BEST or all((layout ^ other).bit_count() > _ALIKE for other in distinct):
            distinct.append(layout)
            yield plan
        else:
            variants.append(plan)
    yield from variants
