"""Giving a player back the time that their move waited in vain.

A move is shed on the event loop, where there is no database. So it is noted here, and stored a
moment later. While moves are late, workers are told so, and wait before they time anybody out.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import UUID

from django.db import IntegrityError, InterfaceError, OperationalError
from django.utils import timezone

from api.http import callers, tenants
from api.http.callers import RequestInfo
from api.http.dispatcher import Dispatcher, Job, Priority
from api.http.errors import RETRY_SECONDS
from api.http.threads import with_sound_connection
from games.common.errors import Code, Problem
from games.runtime import heartbeats
from games.tables.clocks import ShedMove, give_time_back

LATE_AFTER = timedelta(seconds=0.25)
# Between two rounds of storing. It is more than a process can play.
MAX_NOTED = 1000

# Refusing a move costs CPU too, and its client comes straight back. If refusals were answered at
# once, the retries alone could keep an overloaded process from recovering. So they are spaced out.
BETWEEN_REFUSALS = timedelta(seconds=0.02)
SHORTEST_HOLD, LONGEST_HOLD = timedelta(seconds=1), timedelta(seconds=6)
# A retry also needs time to get here, and to be read by a busy event loop.
WAY_BACK = timedelta(seconds=RETRY_SECONDS + 1)

_next_refusal_at = datetime.min.replace(tzinfo=UTC)
# When each move that has no answer yet arrived, oldest first.
_arrivals: dict[object, datetime] = {}
_shed: dict[tuple[RequestInfo, str], tuple[datetime, datetime]] = {}
# One for each shed move whose 503 is waiting. `store_noted` sets them when it has finished.
_waiters: list[asyncio.Event] = []


@asynccontextmanager
async def watch(sender: RequestInfo, move: Job) -> AsyncIterator[None]:
    key, arrived_at = object(), timezone.now()
    _arrivals[key] = arrived_at
    try:
        yield
    except Problem as problem:
        if problem.code is Code.OVERLOADED:
            await _note_and_hold(sender, move, arrived_at)
        raise
    finally:
        del _arrivals[key]


async def _note_and_hold(sender: RequestInfo, move: Job, arrived_at: datetime) -> None:
    """Note the time that a shed move is owed, and wait until its 503 may be sent."""
    global _next_refusal_at
    now = timezone.now()
    answer_at = min(max(now + SHORTEST_HOLD, _next_refusal_at), now + LONGEST_HOLD)
    _next_refusal_at = answer_at + BETWEEN_REFUSALS
    if len(_shed) < MAX_NOTED:
        _note((sender, str(move.game)), arrived_at, answer_at + WAY_BACK)
    stored = asyncio.Event()
    _waiters.append(stored)
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_HOLD.total_seconds()):
            await asyncio.sleep((answer_at - now).total_seconds())
            # The client retries after the 503. If that retry ended the turn before the time was
            # stored, the player's bank would pay for the wait.
            await stored.wait()


def _note(move: tuple[RequestInfo, str], began_at: datetime, ended_at: datetime) -> None:
    times = (began_at, ended_at, *_shed.get(move, ()))
    _shed[move] = min(times), max(times)


def is_any_move_late() -> bool:
    now = timezone.now()
    return bool(_shed) or now - next(iter(_arrivals.values()), now) > LATE_AFTER


async def keep_storing(spare_threads: Dispatcher) -> None:
    while True:
        await asyncio.sleep(LATE_AFTER.total_seconds())
        if is_any_move_late():
            await store_noted(spare_threads)


async def store_noted(spare_threads: Dispatcher) -> None:
    shed, waiters = dict(_shed), list(_waiters)
    _shed.clear()
    _waiters.clear()
    work = partial(with_sound_connection, partial(_store, shed))
    try:
        await spare_threads.run(Job(Priority.MOVE, "refunds"), work)
    except (Problem, IntegrityError, InterfaceError, OperationalError):
        # The database is away, or a game was deleted just now. The next round tries again.
        for move, times in shed.items():
            _note(move, *times)
    finally:
        for stored in waiters:
            stored.set()


def _store(shed: dict[tuple[RequestInfo, str], tuple[datetime, datetime]]) -> None:
    heartbeats.record_late_moves()
    moves = []
    for (sender, game_id), times in shed.items():
        # A shed request has not been checked, so its credential and its game may be anything.
        with suppress(Problem, ValueError):
            public_id = UUID(game_id)
            if not tenants.find(sender.authorization, sender.player_id):
                callers.identify_sender(sender)
            if tenant := tenants.find(sender.authorization, sender.player_id):
                moves.append(ShedMove(public_id, *tenant, *times))
    if moves:
        give_time_back(moves)
