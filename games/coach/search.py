"""A hint as a job for a process pool. Those processes have no Django."""

from collections.abc import Sequence

from engine.bots import coach
from engine.bots.search import OutOfTime
from engine.game import replay
from engine.setup import Setup
from engine.state import Entry
from engine.view import look


def suggest(setup: Setup, log: Sequence[Entry], out_of_time: OutOfTime) -> coach.Hint:
    state = replay(setup, log)
    return coach.suggest(look(state, state.position.seat, undo_limit=0), out_of_time)
