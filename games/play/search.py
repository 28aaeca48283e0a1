"""A bot's turn as a job for a process pool. Those processes have no Django."""

from collections.abc import Sequence
from random import Random

from engine.bots import BotLevel, finish_turn
from engine.bots.search import OutOfTime
from engine.game import replay
from engine.setup import Setup
from engine.state import Entry

# These take less time than sending them to another process would.
QUICK_BOTS = (BotLevel.RANDOM, BotLevel.EASY, BotLevel.CASUAL)


def play_turn(
    setup: Setup, log: Sequence[Entry], level: BotLevel, chance: str, out_of_time: OutOfTime
) -> list[Entry]:
    return finish_turn(replay(setup, log), level, Random(chance), out_of_time)
