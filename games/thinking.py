"""Searching in other processes, since a search on a thread would slow every request beside it.

Those processes import this module, so it stays clear of Django.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from random import Random
from typing import Generic, NamedTuple, TypeVar

from engine.bots import BotLevel, OutOfTime, coach, finish_turn
from engine.game import replay
from engine.setup import Setup
from engine.state import Entry
from engine.view import look

# On a busy machine a search may take this many times its CPU limit before it is cut short.
WALL_FACTOR = 3
# Time to start a process, and to finish once cut short, before the process is given up.
GRACE_SECONDS = 15

T = TypeVar("T")


class Thought(NamedTuple, Generic[T]):
    value: T
    overran: bool


class Pool:
    def __init__(self, processes: int, *, niceness: int) -> None:
        self._processes, self._niceness = processes, niceness
        self._places = threading.BoundedSemaphore(processes)
        self._lock = threading.Lock()
        self._executor: ProcessPoolExecutor | None = None

    def think(self, job: Callable[[OutOfTime], T], seconds: float) -> Thought[T]:
        """Run a job that can be pickled. A process that hangs or dies is replaced."""
        # Waiting here and not in the executor's queue keeps the wait out of the time limit.
        with self._places:
            executor = self._start()
            try:
                future = executor.submit(_run, job, seconds)
                return future.result(WALL_FACTOR * seconds + GRACE_SECONDS)
            except (BrokenExecutor, TimeoutError):
                self._discard(executor)
                raise

    def _start(self) -> ProcessPoolExecutor:
        with self._lock:
            if self._executor is None:
                # Forking would copy the locks and database connections of other threads.
                context = multiprocessing.get_context("spawn")
                self._executor = ProcessPoolExecutor(
                    self._processes, context, _settle_in, (self._niceness,)
                )
            return self._executor

    def _discard(self, executor: ProcessPoolExecutor) -> None:
        with self._lock:
            if self._executor is executor:
                self._executor = None
                for process in list((executor._processes or {}).values()):
                    process.kill()
                executor.shutdown(wait=False)


def play_turn(
    setup: Setup, log: Sequence[Entry], level: BotLevel, chance: str, out_of_time: OutOfTime
) -> list[Entry]:
    return finish_turn(replay(setup, log), level, Random(chance), out_of_time)


def suggest(setup: Setup, log: Sequence[Entry], out_of_time: OutOfTime) -> coach.Hint:
    state = replay(setup, log)
    return coach.suggest(look(state, state.position.seat, undo_limit=0), out_of_time)


def _run(job: Callable[[OutOfTime], T], seconds: float) -> Thought[T]:
    cpu_end, wall_end = time.process_time() + seconds, time.monotonic() + WALL_FACTOR * seconds
    overran = False

    def out_of_time() -> bool:
        nonlocal overran
        overran = overran or time.process_time() >= cpu_end or time.monotonic() >= wall_end
        return overran

    value = job(out_of_time)
    return Thought(value, overran)


def _settle_in(niceness: int) -> None:
    """Yield to requests, leave Ctrl-C to the parent, and end with it even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    if hasattr(os, "nice"):
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
