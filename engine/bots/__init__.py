"""Computer opponents. A bot gets its own seat's view and a source of chance, and nothing else."""

from collections.abc import Callable
from enum import StrEnum
from random import Random

from engine.bots import simple
from engine.game import apply, to_entry
from engine.state import Action, Entry, State
from engine.view import View, look


class BotLevel(StrEnum):
    """How well a bot plays."""

    RANDOM = "random"
    EASY = "easy"


BOTS: dict[BotLevel, Callable[[View, Random], Action]] = {
    BotLevel.RANDOM: simple.choose_at_random,
    BotLevel.EASY: simple.choose_greedily,
}


def finish_turn(state: State, level: BotLevel, chance: Random) -> list[Entry]:
    """The entries with which a bot plays the rest of the current turn."""
    seat, turn = state.position.seat, state.turn
    entries = []
    while state.turn == turn and state.position.terrain:
        entries.append(to_entry(seat, BOTS[level](look(state, seat, undo_limit=0), chance)))
        state = apply(state, entries[-1])
    return entries
