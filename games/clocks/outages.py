"""Noticing the times in which the server took no moves. No clock counts them.

There are two kinds: no web process was alive, or one of them had to refuse moves.
"""

import threading
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from pydantic import TypeAdapter

from games.clocks import arrivals
from games.clocks.rechecks import recheck_clocks
from games.clocks.timing import Span
from games.models import Heartbeat, Outage
from games.runtime import broker, heartbeats

# The web role counts as down once it has had no heartbeat for this long.
SILENCE = timedelta(seconds=5)

# The moves that this process has refused since its last heartbeat, from the first one's arrival
# until the last one may be sent again.
_refused: tuple[datetime, datetime] | None = None
_lock = threading.Lock()
# The key of a hash in Redis, which holds each process's latest span of refusals.
_SHARED = f"{settings.KINGDOM_REDIS_PREFIX}refusals"
_TIMES = TypeAdapter(tuple[datetime, datetime])


def note_refusal(arrived_at: datetime, retry_at: datetime) -> None:
    """The database may be away just now, so the next heartbeat stores this."""
    global _refused
    with _lock:
        times = (arrived_at, retry_at, *(_refused or ()))
        _refused = min(times), max(times)


def share_refusals() -> None:
    """Tell the other processes before the answers leave, since a retry may reach any of them."""
    if settings.REDIS_URL and (refused := _refused):
        pipeline = broker.get_redis().pipeline(transaction=False)
        pipeline.hset(_SHARED, str(arrivals.THIS_PROCESS), _TIMES.dump_json(refused).decode())
        pipeline.expire(_SHARED, arrivals.DEAD_AFTER)
        broker.attempt(pipeline.execute)


def record_web_heartbeat() -> None:
    """Store any outage first, since the heartbeat lets clocks run out again.

    It does no harm if two processes store the same outage, since no second counts twice.
    """
    global _refused
    progress, refused, silence = arrivals.find_own_progress(), _refused, find_silence()
    for began_at, ended_at in filter(None, (refused, silence)):
        Outage.objects.create(began_at=began_at, ended_at=ended_at)
    with _lock:
        if _refused is refused:
            _refused = None
    arrivals.store_own_progress(progress)
    heartbeats.record_heartbeat(heartbeats.WEB)
    # An overloaded server is spared this. Each clock is still checked before it runs out.
    if silence:
        recheck_clocks(None)


def find_silence() -> tuple[datetime, datetime] | None:
    """The time since the web role's last heartbeat, if that was long ago."""
    since = Heartbeat.objects.filter(role=heartbeats.WEB).values_list("at", flat=True).first()
    # The time is read last, since a database that stalls keeps the query waiting.
    now = timezone.now()
    return (since, now) if since and now - since > SILENCE else None


def list_unstored() -> list[Span]:
    """The first moves after an outage can come before the heartbeat that stores it."""
    shared = map(_TIMES.validate_json, broker.attempt(_read_shared) or ())
    return [Span(*times) for times in (_refused, find_silence(), *shared) if times]


def _read_shared() -> Any:
    return broker.get_redis().hvals(_SHARED) if settings.REDIS_URL else None
