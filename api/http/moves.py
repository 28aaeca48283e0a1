"""The thread for moves."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.conf import settings
from django.utils import timezone

from api.http.callers import RequestInfo
from api.http.errors import RETRY_SECONDS
from api.http.kinds import Move
from api.http.threads import with_sound_connection
from api.http.turns import Place, Pool
from games.clocks import arrivals, outages
from games.common.errors import Code, Problem

T = TypeVar("T")


def _run_each(works: Sequence[Callable[[], Any]]) -> list[Any]:
    return [with_sound_connection(work) for work in works]


_pool = Pool("moves", _run_each)


async def play(place: Place, sender: RequestInfo, move: Move, work: Callable[[], T]) -> T:
    seconds = 2 * settings.KINGDOM_DATABASE_SECONDS
    try:
        outcome: T = await _pool.submit(place, partial(copy_context().run, work), seconds)
    except Problem as problem:
        if problem.code is Code.OVERLOADED:
            now = timezone.now()
            outages.note_refusal(arrivals.get_arrival(now), now + timedelta(seconds=RETRY_SECONDS))
        raise
    return outcome
