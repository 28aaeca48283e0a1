"""Keeping slow kinds of work from taking all of a worker's threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


class Lane:
    def __init__(self, threads: int) -> None:
        self._places = threading.BoundedSemaphore(threads)

    @contextmanager
    def enter(self) -> Iterator[bool]:
        """Say whether there is room. Work that finds none stays due for the sweep."""
        has_room = self._places.acquire(blocking=False)
        try:
            yield has_room
        finally:
            if has_room:
                self._places.release()


def release_connection() -> None:
    """Give the database connection back before a long wait."""
    if not connection.in_atomic_block:
        connection.close()
