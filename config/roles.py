"""The three process roles, and running all of them in one process."""

import argparse
import atexit
import logging
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

from celery import beat
from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError

from config import supervision, telemetry
from config.celery import app
from config.postgresql.base import DatabaseWrapper
from config.push_contact import find_contact_fault
from config.scheduler import Scheduler
from config.thread_pool import StoppablePool
from games.runtime import counters
from games.runtime.jobs import JOBS
from games.runtime.open_files import raise_open_file_limit
from games.runtime.redis_check import find_refusal

logger = logging.getLogger(__name__)

QUEUES = tuple(sorted({job.queue for job in JOBS}))
CONNECTIONS_ACCEPTED_AT_ONCE = 32

UVICORN_OPTIONS: dict[str, Any] = {
    "app": "config.asgi:application",
    "lifespan": "on",
    "log_config": None,
    "access_log": False,
    "server_header": False,
    "proxy_headers": bool(settings.KINGDOM_TRUSTED_PROXIES),
    "forwarded_allow_ips": settings.KINGDOM_TRUSTED_PROXIES,
    "http": "api.http.protocol:BoundedProtocol",
    "ws": "websockets-sansio",
    "ws_max_size": settings.KINGDOM_MAX_BODY_BYTES,
    # Compression would keep a few hundred kilobytes for each idle connection.
    "ws_per_message_deflate": False,
    # Above a load balancer's usual 60 seconds, or it would use a connection just as we close it.
    "timeout_keep_alive": settings.KINGDOM_KEEP_ALIVE_SECONDS,
    "timeout_graceful_shutdown": 10,
}
WORKER_OPTIONS: dict[str, Any] = {
    "without_gossip": True,
    "without_heartbeat": True,
    "without_mingle": True,
}


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to bind (default: 127.0.0.1)")
    parser.add_argument(
        "--port", default=8000, type=_read_port, help="port to bind (default: 8000)"
    )


def duplicate_listener(listener: socket.socket) -> list[socket.socket]:
    """In each of its turns, uvloop accepts just one connection from each listening socket.

    The turns of a busy process are long. With one socket, a crowd of new connections would wait
    for many seconds in the kernel, where a move has not yet arrived. asyncio's own loop, which
    Windows uses, accepts all that are waiting.
    """
    copies = CONNECTIONS_ACCEPTED_AT_ONCE - 1 if find_spec("uvloop") else 0
    return [listener, *(listener.dup() for _ in range(copies))]


def require_redis(role: str) -> None:
    if not settings.REDIS_URL:
        raise CommandError(
            f"The {role} role needs REDIS_URL to reach the other roles. "
            "Without Redis, `kingdom serve` runs them all in one process."
        )
    check_redis()


def check_redis() -> None:
    if settings.REDIS_URL and (refusal := find_refusal()):
        raise CommandError(f"The Redis at REDIS_URL can't be used: {refusal}.")


def prepare_process() -> None:
    """What every role does once any migration is over."""
    DatabaseWrapper.wait_seconds = seconds = settings.KINGDOM_DATABASE_SECONDS
    DatabaseWrapper.timeouts = {
        "lock_timeout": min(2, seconds / 2),
        # A slow query is cancelled just before we would give its connection up.
        "statement_timeout": seconds - 0.5,
        # This frees the locks of a process that froze in the middle of a transaction.
        "idle_in_transaction_session_timeout": seconds,
    }
    raise_open_file_limit()
    telemetry.start()
    atexit.register(_store_last_counts)


def finish_web_process() -> None:
    """Once it has drained, uvicorn dies of the signal that stopped it, and skips `atexit`."""
    _store_last_counts()
    telemetry.flush()


def watch_worker(queues: Sequence[str], stopping: threading.Event) -> list[str]:
    """Start this process's watchdog, and give the queues that its worker must consume."""
    if "webhooks" in queues and (fault := find_contact_fault(settings.KINGDOM_PUSH_CONTACT)):
        logger.warning("%s.", fault)
    watchdog = supervision.WorkerWatchdog()
    watchdog.start(stopping)
    return [*queues, watchdog.queue.name]


@contextmanager
def run_worker_and_scheduler() -> Iterator[None]:
    """Run a real Celery worker and beat on threads, for as long as the block lasts."""
    stopping = threading.Event()
    queues = watch_worker(QUEUES, stopping)

    workers: list[Any] = []

    def work() -> None:
        options: dict[str, Any] = WORKER_OPTIONS | {"pool_cls": StoppablePool}
        workers[:] = [app.WorkController(queues=queues, hostname="embedded", **options)]
        workers[0].start()

    def schedule() -> None:
        beat.Service(app, scheduler_cls=Scheduler).start()

    app.loader.import_default_modules()
    supervision.keep_running("worker", work, stopping)
    supervision.beat_with_sweeps()
    supervision.keep_running("scheduler", schedule, stopping)
    try:
        yield
    finally:
        stopping.set()
        for worker in workers:
            # It finishes the tasks that it has begun. The rest are still due in their rows.
            worker.pool.stop()


def _store_last_counts() -> None:
    with suppress(DatabaseError):
        counters.store()


def _read_port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)
