"""Finding the most gold that one turn can reach, by trying every way to play it."""

from typing import NamedTuple

from engine.game import apply, to_entry
from engine.moves import expand, list_options
from engine.names import ActionType
from engine.scoring import count_gold
from engine.state import Action, State

MAX_POSITIONS = 50_000


class Solution(NamedTuple):
    # None if every way to play the turn draws a card that is not scripted.
    gold: int | None
    actions: tuple[Action, ...]
    # False if some way was not tried. More gold may then be possible.
    complete: bool
    positions: int


def solve(start: State, max_positions: int = MAX_POSITIONS) -> Solution:
    """For the seat to move. Orders of play that lead to the same position are followed once."""
    best, seat, seen = Solution(None, (), True, 0), start.position.seat, set[object]()
    lines: list[tuple[State, tuple[Action, ...]]] = [(start, ())]
    while lines and len(seen) < max_positions:
        state, actions = lines.pop()
        # The board is left out, since it never changes and can't be hashed.
        if (key := (state.position[1:], len(state.deck.pile))) in seen:
            continue
        seen.add(key)
        if not ((card := state.deck.hands[seat]) and card.scripted):
            best = best._replace(complete=False)
            continue
        for option in list_options(state.position):
            for action in expand(option):
                if action.type is not ActionType.END_TURN:
                    lines.append((apply(state, to_entry(seat, action)), (*actions, action)))
                    continue
                gold = count_gold(state.position, state.setup.goals, seat)
                if best.gold is None or gold > best.gold:
                    best = best._replace(gold=gold, actions=(*actions, action))
    return best._replace(complete=best.complete and not lines, positions=len(seen))
