"""The strongest level: the expert's search, judged by a learned value, and a deeper endgame."""

from functools import cache
from itertools import islice
from operator import itemgetter

from engine.bots.endgame import Endgame
from engine.bots.foresight import Foresight, find_leading_rival
from engine.bots.learned.network import Parameters, Valuer, read_parameters
from engine.bots.learned.parameters import TRAINED
from engine.bots.planner import Planner, Strength, put_distinct_first
from engine.bots.search import Effort, OutOfTime, Plan
from engine.state import Action
from engine.view import View

_STRENGTH = Strength(Effort(positions=16_000, movers=3, plans=300), foresight=1)
_NEXT_TURN = Effort(positions=120, movers=1, plans=4)
# Positions to spend on the next turn.
_FORESIGHT = 22_000
# The appraisal's share in a plan's value. The network has the rest.
_APPRAISAL = 0.3
# Plans that are played out, in the last turn and in the one before.
_PLAYED_OUT = (10, 4)


def plan_turn(view: View, out_of_time: OutOfTime) -> tuple[Action, ...]:
    planner = Planner(view, _STRENGTH, out_of_time)
    plans, turns_left = planner.searcher.search(view.position), planner.outlook.turns_left
    if turns_left and len(plans) > 1 and not out_of_time():
        plans = _weigh(view, planner, plans, out_of_time)
    # A scenario with a limit on turns is played for gold, and not for the win.
    if view.last_turn or turns_left >= len(_PLAYED_OUT) or out_of_time():
        return plans[0].actions
    endgame = Endgame(view, _STRENGTH.weights, out_of_time)
    finalists = [*plans[:2], *islice(put_distinct_first(plans), 1, _PLAYED_OUT[turns_left] - 1)]
    if turns_left:
        return endgame.choose(finalists).actions
    others = map(endgame.use_tiles, finalists[1:])
    return endgame.choose([*endgame.list_last_turns(plans[0]), *others]).actions


def _weigh(view: View, planner: Planner, plans: list[Plan], out_of_time: OutOfTime) -> list[Plan]:
    """As many as the budget allows, best first."""
    seat, rival, seats = view.position.seat, find_leading_rival(view), len(view.table.seats)
    # The network knows only the base game.
    valuer = (
        None if view.position.nomads else Valuer(_load(), view.goals, view.table.first_seat or 0)
    )

    def value(plan: Plan) -> float:
        if valuer is None:
            return plan.worth
        # Builds that are owed after a redraw are in the supply, where the network counts them.
        return _APPRAISAL * plan.worth + (1 - _APPRAISAL) * valuer.expect_gold(plan.position, seat)

    def value_rival(plan: Plan) -> float:
        theirs = valuer.expect_gold(plan.position, rival) if valuer else 0
        return (1 - _APPRAISAL) * theirs / (seats - 1)

    against = {plan.actions: value_rival(plan) for plan in plans}
    plans = [plan._replace(worth=value(plan)) for plan in plans]
    plans.sort(key=lambda plan: against[plan.actions] - plan.worth)
    foresight = Foresight(view, planner.outlook, _STRENGTH.weights, out_of_time, _NEXT_TURN, value)
    weighed = []
    # The very best are worth telling apart, alike or not.
    for plan in [*plans[:3], *(p for p in put_distinct_first(plans) if p not in plans[:3])]:
        weighed.append(plan._replace(worth=foresight.weigh(plan).worth - against[plan.actions]))
        if foresight.evaluated >= _FORESIGHT or out_of_time():
            break
    return sorted(weighed, key=itemgetter(0), reverse=True)


@cache
def _load() -> Parameters:
    return read_parameters(TRAINED)
