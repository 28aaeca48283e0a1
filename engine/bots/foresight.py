"""Looking past the end of the turn: at the seat's next card, and at a rival's reply."""

from engine.bots.appraisal import Appraiser, find_claimable
from engine.bots.judgement import Judge
from engine.bots.outlook import Odds, Outlook, count_next_draw, count_unseen, find_leading_rival
from engine.bots.search import Effort, OutOfTime, Plan, Searcher
from engine.bots.weights import Weights
from engine.hexes import Hexes, gather
from engine.names import Terrain
from engine.state import Position
from engine.turns import pass_turn
from engine.view import View

_GLANCE = Effort(positions=0, movers=1)
_NEXT_TURN = Effort(positions=400, movers=4, plans=5, prunes=True)
# The next turn is planned as if no rival moved first, so the plain appraisal keeps a say.
_TRUST = 0.75
# What a gold denied to the only rival counts for. With more rivals it is shared among them.
_DENIAL = 0.7


class Foresight:
    """Gives a second, slower opinion on the plans for one turn."""

    def __init__(
        self,
        view: View,
        outlook: Outlook,
        weights: Weights,
        out_of_time: OutOfTime,
        judge: Judge | None = None,
    ) -> None:
        """With the judge that weighed the plans, the seat's next turn gets a wider search."""

        def prepare(position: Position, turns_left: int, answered: bool, how: Effort) -> Searcher:
            later = Outlook(max(turns_left - 1, 0), answered)
            return Searcher(Appraiser(position, view.goals, later, weights), how, out_of_time)

        self._judge = judge
        position, seats = view.position, len(view.position.settlements)
        self._turns_left = outlook.turns_left
        self._own_odds, self._rival_odds = count_next_draw(view), count_unseen(view)
        self._own = prepare(
            position, outlook.turns_left, outlook.answered, _NEXT_TURN if judge else _GLANCE
        )

        self._rival = rival = find_leading_rival(view)
        self._denial = _DENIAL / (seats - 1)
        first = view.table.first_seat or 0
        place, rival_place = (position.seat - first) % seats, (rival - first) % seats
        rival_turns = outlook.turns_left + (rival_place > place)
        self._replier = prepare(
            pass_turn(position, rival, None), rival_turns, rival_place < seats - 1, _GLANCE
        )
        # The rival's reply to each card, were this seat to do nothing.
        self._replies: dict[Terrain, Plan] = {
            terrain: self._replier.search(pass_turn(position, rival, terrain))[0]
            for terrain in (keep_playable(self._rival_odds, position) if rival_turns else ())
        }

    @property
    def evaluated(self) -> int:
        return self._own.evaluated + self._replier.evaluated

    def weigh(self, plan: Plan) -> Plan:
        """The plan with a new worth, which compares only with another that was given here."""
        worth = plan.worth
        if self._turns_left:
            against = self._judge.value_rival(plan) if self._judge else 0
            worth += _TRUST * (self._expect_next_turn(plan.position) - against - worth)
        return plan._replace(worth=worth + self._denial * self._expect_denied(plan.position))

    def _expect_next_turn(self, position: Position) -> float:
        expected = 0.0
        for terrain, chance in keep_playable(self._own_odds, position).items():
            plans = self._own.search(pass_turn(position, position.seat, terrain))
            best = max(map(self._judge.value_own, plans)) if self._judge else plans[0].worth
            expected += chance * best
        return expected

    def _expect_denied(self, position: Position) -> float:
        """What the rival's next turn loses by the hexes and tiles that are now gone."""
        claimable = find_claimable(pass_turn(position, self._rival, None))
        denied = 0.0
        for terrain, reply in self._replies.items():
            wanted = reply.position.tiles[self._rival].new
            blocked = _find_targets(reply) & position.settlements[position.seat]
            if blocked or wanted & ~claimable:
                second_best = self._replier.search(pass_turn(position, self._rival, terrain))[0]
                denied += self._rival_odds[terrain] * (reply.worth - second_best.worth)
        return denied


def keep_playable(odds: Odds, position: Position) -> Odds:
    """The odds once a card with no room has been redrawn."""
    roomy = [terrain for terrain in odds if position.board.hexes_of[terrain] & position.free]
    if total := sum(odds[terrain] for terrain in roomy):
        return {terrain: odds[terrain] / total for terrain in roomy if odds[terrain]}
    return {terrain: 1 / len(roomy) for terrain in roomy}


def _find_targets(plan: Plan) -> Hexes:
    return gather(action.target for action in plan.actions if action.target is not None)
