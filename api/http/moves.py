"""The thread for moves."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from django.conf import settings

from api.http.callers import RequestInfo
from api.http.kinds import Move
from api.http.threads import with_sound_connection
from api.http.turns import Place, Pool

T = TypeVar("T")


def _run_each(works: Sequence[Callable[[], Any]]) -> list[Any]:
    return [with_sound_connection(work) for work in works]


_pool = Pool("moves", _run_each)


async def play(place: Place, sender: RequestInfo, move: Move, work: Callable[[], T]) -> T:
    seconds = 2 * settings.KINGDOM_DATABASE_SECONDS
    outcome: T = await _pool.submit(place, partial(copy_context().run, work), seconds)
    return outcome
