"""Seeded deals, and games between bots on them."""

from collections.abc import Sequence
from hashlib import sha256
from random import Random
from time import process_time
from typing import NamedTuple

from engine.bots import BOTS, Bot, BotLevel, play_turn
from engine.game import replay
from engine.names import EntryType
from engine.scoring import score_game
from engine.setup import Setup, draw_goals, draw_sections
from engine.state import Entry


class Result(NamedTuple):
    """One game, as the challenger saw it."""

    # 1 for a win and 0 for a loss; seats that tie for the win share it.
    win: float
    # The challenger's gold less that of its best opponent.
    margin: int
    # The CPU seconds of each turn.
    challenger_turns: tuple[float, ...]
    opponent_turns: tuple[float, ...]


def draw_deal(purpose: str, seed: int, number: int, seats: int) -> Setup:
    """A random set-up. The purpose is part of its seed, so the tuner never sees an arena deal."""
    secret = sha256(f"{purpose}:{seed}:{number}".encode()).digest()
    return Setup(seats, draw_sections(secret), draw_goals(secret), secret)


def play_levels(challenger: BotLevel, opponent: BotLevel, setup: Setup) -> list[Result]:
    return play_deal(BOTS[challenger], BOTS[opponent], setup)


def play_deal(challenger: Bot, opponent: Bot, setup: Setup) -> list[Result]:
    """One game with the challenger in each seat, so that the luck of the cards cancels out."""
    seats = range(setup.seats)
    return [
        _play_game(setup, [challenger if n == seat else opponent for n in seats], seat)
        for seat in seats
    ]


def _play_game(setup: Setup, bots: Sequence[Bot], challenger: int) -> Result:
    joins = [Entry(EntryType.JOINED, seat) for seat in range(setup.seats)]
    state = replay(setup, [*joins, Entry(EntryType.STARTED, 0)])
    chance = Random(setup.seed + bytes([challenger]))
    challenger_turns: list[float] = []
    opponent_turns: list[float] = []
    while state.position.terrain:
        seat, began = state.position.seat, process_time()
        _, state = play_turn(state, bots[seat], chance)
        (challenger_turns if seat == challenger else opponent_turns).append(process_time() - began)
    gold = [score.gold for score in score_game(state)]
    own = gold.pop(challenger)
    win = 1 / (1 + gold.count(own)) if own >= max(gold) else 0.0
    return Result(win, own - max(gold), tuple(challenger_turns), tuple(opponent_turns))
