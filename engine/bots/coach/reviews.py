"""Going over a game turn by turn, knowing at each point only what the player knew."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from engine.bots.planner import COACH, Planner
from engine.bots.search import END_TURN, OutOfTime, Plan, make_action, never
from engine.game import apply, begin
from engine.names import ActionType, EntryType, Terrain
from engine.scoring import score_game
from engine.setup import Setup
from engine.state import Action, Entry, State
from engine.view import View, look

COSTLIEST_TURNS = 3

# The share of an early loss that later turns make good: a missed tile can often still be had.
_RECOVERED = 0.4
_ACTIONS = frozenset(map(EntryType, ActionType)) - {EntryType.UNDO}


class TurnReview(NamedTuple):
    number: int
    seat: int
    began_at_version: int
    # The card that was face up when the turn began.
    card: Terrain
    # Without the actions that were undone.
    played: tuple[Action, ...]
    # Each seat's gold, had the game ended after this turn.
    gold: tuple[int, ...]
    # Where it parts from `played` it stops at its next drawn card, which nobody could know.
    preferred: tuple[Action, ...]
    gold_lost: float


class Review(NamedTuple):
    turns: tuple[TurnReview, ...]
    # For each seat, the numbers of up to three turns that lost gold, the costliest first.
    costliest: tuple[tuple[int, ...], ...]


@dataclass
class _Leg:
    """The part of a turn that is played with one card. A redraw begins another."""

    start: State
    card: Terrain
    actions: list[Action] = field(default_factory=list)
    # False if the game stopped first.
    complete: bool = False


def review(setup: Setup, log: Iterable[Entry], out_of_time: OutOfTime = never) -> Review:
    """Judge each turn of a game. Once out of time, the remaining turns get a quick look only."""
    turns = tuple(_judge_turn(legs, end, out_of_time) for legs, end in _split_turns(setup, log))
    return Review(turns, tuple(_find_costliest(turns, seat) for seat in range(setup.seats)))


def _split_turns(setup: Setup, log: Iterable[Entry]) -> Iterator[tuple[list[_Leg], State]]:
    """The legs of each turn, and the state after it."""
    state = begin(setup)
    legs: list[_Leg] = []
    for entry in log:
        before, state = state, apply(state, entry)
        if entry.type is EntryType.UNDO:
            legs[-1].actions.pop()
        elif entry.type in _ACTIONS:
            action = Action(ActionType(entry.type), entry.tile, entry.origin, entry.target)
            legs[-1].actions.append(action)
            legs[-1].complete = state.deck is not before.deck
        card = state.position.terrain
        if legs and (card is None or state.turn != before.turn):
            yield legs, state
            legs = []
        if card and state.deck is not before.deck:
            legs.append(_Leg(state, card))
    if legs:
        yield legs, state


def _judge_turn(legs: Sequence[_Leg], end: State, out_of_time: OutOfTime) -> TurnReview:
    start, seat = legs[0].start, legs[0].start.position.seat
    preferred: tuple[Action, ...] = ()
    lost = 0.0
    for leg in legs:
        actions, loss = _judge_leg(look(leg.start, seat, undo_limit=0), leg, out_of_time)
        if not lost:
            preferred += actions
        lost += loss
    return TurnReview(
        number=start.turn.number,
        seat=seat,
        began_at_version=start.turn.began_at_version,
        card=legs[0].card,
        played=tuple(action for leg in legs for action in leg.actions),
        gold=tuple(score.gold for score in score_game(end)),
        preferred=preferred,
        gold_lost=round(lost, 1),
    )


def _judge_leg(view: View, leg: _Leg, out_of_time: OutOfTime) -> tuple[tuple[Action, ...], float]:
    """The actions that the coach prefers, and by how much. The player's win a tie."""
    planner = Planner(view, COACH, out_of_time)
    plans = planner.searcher.search(view.position)
    played, best, *_ = planner.weigh(plans, also=_complete(view, leg, planner))
    loss = round((best.worth - played.worth) * (1 - _RECOVERED * planner.outlook.hope), 1)
    return (best.actions, loss) if loss > 0 else (played.actions, 0.0)


def _complete(view: View, leg: _Leg, planner: Planner) -> Plan:
    """What was played, as a plan. A leg that was cut short is credited with its best ending."""
    steps = tuple(action for action in leg.actions if action != END_TURN)
    position = reduce(make_action, steps, view.position)
    if leg.complete:
        return planner.searcher.appraise(steps, position)
    ending = planner.weigh(planner.searcher.search(position))[0]
    return ending._replace(
        worth=planner.searcher.appraise((), ending.position).worth, actions=steps + ending.actions
    )


def _find_costliest(turns: Sequence[TurnReview], seat: int) -> tuple[int, ...]:
    costly = [turn for turn in turns if turn.seat == seat and turn.gold_lost]
    costly.sort(key=lambda turn: -turn.gold_lost)
    return tuple(turn.number for turn in costly[:COSTLIEST_TURNS])
