"""Choosing who of a pool plays with whom."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from games.models import Ticket

# In mu, whose spread among players is about 8: near equals at once, and anyone within minutes.
FIRST_WINDOW = 3.0
WIDENING_PER_SECOND = 0.2
# How many neighbours by skill are tried for a ticket, when the nearest may not meet its player.
MAX_NEIGHBOURS = 50

# Whether two players, by key, may sit at one table.
MayMeet = Callable[[int, int], bool]


def form_groups(pool: Sequence[Ticket], now: datetime, may_meet: MayMeet) -> Iterator[list[Ticket]]:
    """Yield groups of players of similar skill, and then groups that bots will fill.

    The longer that anyone in a group has waited, the more the group's skills may differ.
    """

    def count_wait(ticket: Ticket) -> float:
        return max(0, (now - ticket.created_at).total_seconds())

    left: list[Ticket] = []
    for ticket in sorted(pool, key=lambda ticket: ticket.skill):
        group = _gather(ticket, left[: -MAX_NEIGHBOURS - 1 : -1], may_meet)[::-1]
        window = FIRST_WINDOW + WIDENING_PER_SECOND * max(map(count_wait, group))
        if len(group) == ticket.seats and ticket.skill - group[0].skill <= window:
            left[-MAX_NEIGHBOURS:] = [t for t in left[-MAX_NEIGHBOURS:] if t not in group]
            yield group
        else:
            left.append(ticket)
    impatient = [
        t
        for t in left
        if t.bots_after_seconds is not None and count_wait(t) >= t.bots_after_seconds
    ]
    while impatient:
        group = _gather(impatient[0], impatient[1:MAX_NEIGHBOURS], may_meet)
        impatient[:MAX_NEIGHBOURS] = [t for t in impatient[:MAX_NEIGHBOURS] if t not in group]
        yield group


def _gather(first: Ticket, others: Sequence[Ticket], may_meet: MayMeet) -> list[Ticket]:
    """As many as a table takes, in the order given, who may all meet each other."""
    group = [first]
    for other in others:
        if all(may_meet(ticket.player_id, other.player_id) for ticket in group):
            group.append(other)
        if len(group) == first.seats:
            break
    return group
