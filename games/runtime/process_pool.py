"""Searching in other processes, since a search on a thread would slow every request beside it.

Those processes import this module, so it stays clear of Django.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from queue import LifoQueue
from typing import Generic, NamedTuple, TypeVar

from engine.bots.search import OutOfTime

# On a busy machine a search may take this many times its CPU limit before it is cut short.
WALL_FACTOR = 3
# Time to start a process, and to finish once cut short, before the process is given up.
GRACE_SECONDS = 15
# Ctrl-C and a service manager signal all processes, but the parent waits for the searches to end.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

T = TypeVar("T")


class JobResult(NamedTuple, Generic[T]):
    value: T
    overran: bool


class ProcessPool:
    """Each process has an executor of its own, so that one can be killed and the others go on."""

    def __init__(self, processes: int, *, niceness: int) -> None:
        # Last in, first out: a second process is started only when the first is busy.
        self._idle: LifoQueue[_Process] = LifoQueue()
        for _ in range(processes):
            self._idle.put(_Process(niceness))

    def run(self, job: Callable[[OutOfTime], T], seconds: float) -> JobResult[T]:
        """Run a job that can be pickled. A process that hangs or dies is replaced."""
        process = self._idle.get()
        try:
            return process.run(job, seconds)
        finally:
            self._idle.put(process)


class _Process:
    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._executor: ProcessPoolExecutor | None = None
        self._pid: int | None = None

    def run(self, job: Callable[[OutOfTime], T], seconds: float) -> JobResult[T]:
        # Forking would copy the locks and database connections of other threads.
        executor = self._executor = self._executor or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _initialise_process, (self._niceness,)
        )
        try:
            self._pid = self._pid or _start(executor)
            return executor.submit(_run, job, seconds).result(WALL_FACTOR * seconds + GRACE_SECONDS)
        except (BrokenExecutor, TimeoutError):
            for child in multiprocessing.active_children():
                if child.pid == self._pid:
                    child.kill()
            executor.shutdown(wait=False)
            self._executor = self._pid = None
            raise


def _start(executor: ProcessPoolExecutor) -> int:
    """Start the process, and give its id.

    It inherits this thread's blocked signals, so a stop signal can't kill it before it has begun
    to ignore them.
    """
    if not hasattr(signal, "pthread_sigmask"):
        return executor.submit(os.getpid).result(GRACE_SECONDS)
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        return executor.submit(os.getpid).result(GRACE_SECONDS)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _run(job: Callable[[OutOfTime], T], seconds: float) -> JobResult[T]:
    cpu_end, wall_end = time.process_time() + seconds, time.monotonic() + WALL_FACTOR * seconds
    overran = False

    def out_of_time() -> bool:
        nonlocal overran
        overran = overran or time.process_time() >= cpu_end or time.monotonic() >= wall_end
        return overran

    value = job(out_of_time)
    return JobResult(value, overran)


def _initialise_process(niceness: int) -> None:
    """Lower the priority, and exit only when the parent does, even if that is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    if hasattr(os, "nice"):
        os.nice(niceness)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
