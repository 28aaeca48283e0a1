"""Seeded deals, and games between bots on them."""

from collections.abc import Sequence
from hashlib import sha256
from random import Random
from time import process_time
from typing import NamedTuple

from engine.bots import Bot, play_turn
from engine.errors import Refusal
from engine.game import start_game
from engine.names import Tile
from engine.rulesets import BASE_GAME, get_ruleset
from engine.scoring import score_game
from engine.setup import Setup, draw_goals, draw_sections
from games.training.own_bots import find_bot


class Result(NamedTuple):
    """One game, as the challenger saw it."""

    # 1 for a win and 0 for a loss; seats that tie for the win share it.
    win: float
    # The challenger's gold less that of its best opponent.
    margin: int
    # The CPU seconds of each turn.
    challenger_turns: tuple[float, ...]
    opponent_turns: tuple[float, ...]
    # The tiles that the challenger used.
    tiles: frozenset[Tile] = frozenset()


def draw_deal(
    purpose: str, seed: int, number: int, seats: int, expansions: tuple[str, ...] = ()
) -> Setup:
    """A random set-up. The purpose is part of its seed, so no bot learns from an arena deal."""
    secret = sha256(f"{purpose}:{seed}:{number}".encode()).digest()
    rules = get_ruleset(BASE_GAME.version, expansions)
    sections, goals = draw_sections(secret, rules), draw_goals(secret, (), rules)
    return Setup(seats, sections, goals, secret, expansions=expansions)


class IllegalAction(Exception):
    """A refusal as plain text, which can be sent from one process to another."""


def play_levels(challenger: str, opponent: str, setup: Setup) -> list[Result]:
    try:
        return play_deal(find_bot(challenger, setup), find_bot(opponent, setup), setup)
    except Refusal as refusal:
        raise IllegalAction(f"A bot broke the rule {refusal.code}. {refusal.detail}") from None


def play_deal(challenger: Bot, opponent: Bot, setup: Setup) -> list[Result]:
    """One game with the challenger in each seat, so that the luck of the cards cancels out."""
    seats = range(setup.seats)
    return [
        _play_game(setup, [challenger if n == seat else opponent for n in seats], seat)
        for seat in seats
    ]


def _play_game(setup: Setup, bots: Sequence[Bot], challenger: int) -> Result:
    state = start_game(setup)
    chance = Random(setup.seed + bytes([challenger]))
    challenger_turns: list[float] = []
    opponent_turns: list[float] = []
    tiles: frozenset[Tile] = frozenset()
    while state.position.terrain:
        seat, began = state.position.seat, process_time()
        entries, state = play_turn(state, bots[seat], chance)
        tiles |= {entry.tile for entry in entries if entry.tile and seat == challenger}
        (challenger_turns if seat == challenger else opponent_turns).append(process_time() - began)
    gold = [score.gold for score in score_game(state)]
    own = gold.pop(challenger)
    win = 1 / (1 + gold.count(own)) if own >= max(gold) else 0.0
    return Result(win, own - max(gold), tuple(challenger_turns), tuple(opponent_turns), tiles)
