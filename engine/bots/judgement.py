"""Judging plans by the gold that the network expects of them."""

from collections.abc import Iterable
from operator import itemgetter

from engine.bots.learned.network import Network, Valuer
from engine.bots.learned.prospects import Deal
from engine.bots.outlook import find_leading_rival
from engine.bots.search import Plan
from engine.view import View

# The appraisal's share in a plan's worth. The network has the rest.
_APPRAISAL = 0.1


class Judge:
    """For the seat to move. A worth that is given here compares only with another one."""

    def __init__(self, view: View, network: Network) -> None:
        deal = Deal(view.position.board, view.goals, view.table.first_seat or 0)
        self._own = Valuer(network, deal, view.position.seat)
        self._rival = Valuer(network, deal, find_leading_rival(view))
        self._rivals = len(view.table.seats) - 1

    def value_own(self, plan: Plan) -> float:
        # Builds that are owed after a redraw are in the supply, where the network counts them.
        return _APPRAISAL * plan.worth + (1 - _APPRAISAL) * self._own.expect_gold(plan.position)

    def value_rival(self, plan: Plan) -> float:
        """With more rivals, the leader's gold counts for less."""
        return (1 - _APPRAISAL) * self._rival.expect_gold(plan.position) / self._rivals

    def weigh(self, plan: Plan) -> Plan:
        return plan._replace(worth=self.value_own(plan) - self.value_rival(plan))

    def rank(self, plans: Iterable[Plan]) -> list[Plan]:
        return sorted(map(self.weigh, plans), key=itemgetter(0), reverse=True)
