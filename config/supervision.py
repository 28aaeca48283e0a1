"""Keeping a role's loops running, and proving with heartbeats that they do their work."""

import logging
import os
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from celery import signals
from django.db import DatabaseError, InterfaceError, close_old_connections
from kombu import Exchange, Queue

from config import telemetry
from config.celery import app
from games.accounts import sightings
from games.clocks import outages, steps
from games.operations.sweep import sweep
from games.runtime import counters, heartbeats
from games.runtime.database import note_failure
from games.runtime.tasks import Task

logger = logging.getLogger(__name__)

ALIVE_FILE = Path(tempfile.gettempdir()) / f"kingdom-{Path.home().name}.alive"
HEARTBEAT_SECONDS = 5
MAX_MISSED_PINGS = 12


def beat(role: str) -> None:
    """Record that this role has just done its work, and what this process has counted."""
    try:
        close_old_connections()
        steps.notice_step(role)
        if role == heartbeats.WEB:
            outages.record_web_heartbeat()
        else:
            heartbeats.record_heartbeat(role)
        if counters.store(unless_within=HEARTBEAT_SECONDS - 1):
            sightings.store()
        ALIVE_FILE.touch()
    except (DatabaseError, InterfaceError, OSError) as error:
        note_failure(error)
        logger.warning("Could not record a heartbeat: %r", error)


def keep_running(
    name: str, run: Callable[[], object], stopping: threading.Event
) -> threading.Thread:
    """Run a loop on a thread, and start it again whenever it ends before `stopping` is set."""

    def supervise() -> None:
        while not stopping.is_set():
            try:
                run()
            except BaseException:
                logger.exception("The %s failed", name)
            if not stopping.wait(1):
                logger.warning("Starting the %s again", name)

    thread = threading.Thread(target=supervise, name=name, daemon=True)
    thread.start()
    return thread


class WorkerWatchdog:
    """Pings this process's own worker through the broker. Each ping's task is a heartbeat.

    A worker that takes no ping for a minute, although the broker accepts them, has stopped
    consuming. The process then exits, for its supervisor to replace it.
    """

    def __init__(self) -> None:
        # With no exchange there is no binding, so a worker that ends leaves nothing in Redis.
        name = f"ping-{uuid.uuid4().hex}"
        self.queue = Queue(name, Exchange(""), name)
        self._missed = 0
        app.amqp.queues.add(self.queue)

        @app.task(base=Task, name="config.ping", shared=False, lazy=False)
        def answer() -> None:
            self._missed = 0
            beat(heartbeats.WORKER)

        self._ping = answer

    def start(self, stopping: threading.Event) -> None:
        keep_running("watchdog", partial(self._ping_until, stopping), stopping)

    def _ping_until(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            if self._missed >= MAX_MISSED_PINGS:
                logger.critical("The worker takes no tasks any more, so this process exits")
                telemetry.flush()
                os._exit(1)
            if self._ping.apply_async(queue=self.queue.name):
                self._missed += 1
            stopping.wait(HEARTBEAT_SECONDS)


def beat_with_sweeps() -> None:
    """Record the scheduler's heartbeat when it has sent a sweep, since that is its whole job."""
    last = -float("inf")

    def on_publish(**details: Any) -> None:
        nonlocal last
        if time.monotonic() - last >= HEARTBEAT_SECONDS:
            last = time.monotonic()
            beat(heartbeats.SCHEDULER)

    signals.after_task_publish.connect(on_publish, sender=sweep.name, weak=False)
