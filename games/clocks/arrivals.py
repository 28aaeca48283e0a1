"""When moves arrived. A move is judged by that time, however long it then waits on the server."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.utils import timezone

from games.models import WebProcess

# A process that has fallen this far behind is taken for dead, since moves never wait so long.
DEAD_AFTER = timedelta(seconds=20)

THIS_PROCESS = uuid.uuid4()
_arrived_at: ContextVar[datetime] = ContextVar("arrived_at")
_unanswered: dict[object, datetime] = {}


@contextmanager
def receive_move() -> Iterator[None]:
    """Wrap the serving of a move, from its arrival until it has an answer."""
    arrived_at, key = timezone.now(), object()
    _unanswered[key], token = arrived_at, _arrived_at.set(arrived_at)
    try:
        yield
    finally:
        del _unanswered[key]
        _arrived_at.reset(token)


def get_arrival(now: datetime) -> datetime:
    """When the move that is being played arrived. Any other change happens now."""
    return min(_arrived_at.get(now), now)


def find_own_progress() -> datetime:
    """This process has answered every move that arrived before this time."""
    return min([timezone.now(), *_unanswered.values()])


def store_own_progress(progress: datetime) -> None:
    if not WebProcess.objects.filter(pk=THIS_PROCESS).update(progress=progress):
        WebProcess.objects.filter(progress__lt=progress - DEAD_AFTER).delete()
        WebProcess.objects.create(pk=THIS_PROCESS, progress=progress)


def read_progress() -> datetime:
    """All web processes have answered every move that arrived before this time."""
    now = timezone.now()
    alive = WebProcess.objects.filter(progress__gt=now - DEAD_AFTER)
    return min([now, *alive.values_list("progress", flat=True)])
