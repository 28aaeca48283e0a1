"""Threads for blocking work that must not queue behind requests."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from django.conf import settings
from django.db import close_old_connections, connection

T = TypeVar("T")

STREAMS = ThreadPoolExecutor(settings.KINGDOM_STREAM_THREADS, thread_name_prefix="stream")
# `/readyz` and `/metrics` are answered however busy the other threads are.
MONITORING = ThreadPoolExecutor(2, thread_name_prefix="monitoring")
HEARTBEAT = ThreadPoolExecutor(1, thread_name_prefix="heartbeat")


async def run_on(pool: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    run = partial(with_sound_connection, work)
    return await asyncio.get_running_loop().run_in_executor(pool, copy_context().run, run)


def with_sound_connection(work: Callable[[], T]) -> T:
    """Check the thread's database connection first, as Django does before a request."""
    # Inside a transaction, Django would take the connection for a broken one and close it.
    if not connection.in_atomic_block:
        close_old_connections()
    return work()
