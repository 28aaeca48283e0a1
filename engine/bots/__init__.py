"""Computer opponents. A bot gets its own seat's view and a source of chance, and nothing else."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from random import Random
from typing import TypeAlias

from engine.bots import planner, simple
from engine.bots.casual import choose_casually
from engine.bots.search import OutOfTime, never
from engine.game import apply, to_entry
from engine.state import Action, Entry, State
from engine.view import View, look

# A bot gives one action or more, of which only the last may draw a card.
Bot: TypeAlias = Callable[[View, Random, OutOfTime], Sequence[Action]]


class BotLevel(StrEnum):
    """How well a bot plays."""

    RANDOM = "random"
    EASY = "easy"
    CASUAL = "casual"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"
    MASTER = "master"


# Raise this with any change to how a level plays. An open challenge then closes, since its
# entrants would no longer meet the same opponents.
BOTS_VERSION = 2

# Fitted by the arena to the base games of docs/bots.md.
RATINGS = dict(zip(BotLevel, (583, 1000, 1238, 1487, 1662, 1856, 1955), strict=True))


def make_bot(strength: planner.Strength) -> Bot:
    return lambda view, chance, out_of_time: planner.plan_turn(view, strength, out_of_time)


BOTS: dict[BotLevel, Bot] = {
    BotLevel.RANDOM: lambda view, chance, out_of_time: [simple.choose_at_random(view, chance)],
    BotLevel.EASY: lambda view, chance, out_of_time: [simple.choose_greedily(view, chance)],
    BotLevel.CASUAL: lambda view, chance, out_of_time: [choose_casually(view, chance)],
    BotLevel.MEDIUM: make_bot(planner.MEDIUM),
    BotLevel.HARD: make_bot(planner.HARD),
    BotLevel.EXPERT: make_bot(planner.EXPERT),
    BotLevel.MASTER: make_bot(planner.MASTER),
}


def name_chance(state: State, game_id: object | None) -> str:
    """The seed of a bot's random choices in this turn.

    It must not come from the deck's seed, which those choices could give away. Scripted games, and
    those with no `game_id`, all have the same one, so that their bots repeat themselves.
    """
    source = "scripted" if state.setup.is_scripted or game_id is None else game_id
    return f"{source}:{state.turn.number}"


def finish_turn(
    state: State, level: BotLevel, chance: Random, out_of_time: OutOfTime = never
) -> list[Entry]:
    """The entries with which a bot plays the rest of the current turn.

    Once `out_of_time` says so, the bot stops searching and follows its best line to the end.
    """
    return play_turn(state, BOTS[level], chance, out_of_time)[0]


def play_turn(
    state: State, bot: Bot, chance: Random, out_of_time: OutOfTime = never
) -> tuple[list[Entry], State]:
    """Any bot's entries for the rest of the current turn, and the state after them."""
    seat, turn = state.position.seat, state.turn
    entries = []
    while state.turn == turn and state.position.terrain:
        for action in bot(look(state, seat, undo_limit=0), chance, out_of_time):
            entries.append(to_entry(seat, action))
            state = apply(state, entries[-1])
    return entries, state
