"""The one thread that plays a process's moves. It takes all that are waiting as one batch.

Each request passes through Django as usual, and its answer is held until the batch has committed.
The busier the process is, the larger its batches, and the less each move costs.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from contextvars import Context, copy_context
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.conf import settings
from django.db import (
    DatabaseError,
    InterfaceError,
    OperationalError,
    close_old_connections,
    connection,
)
from django.utils import timezone

from api.http import callers, errors
from api.http.callers import Admission, RequestInfo
from api.http.kinds import Move
from api.http.turns import Place, Pool
from games.accounts.callers import Caller
from games.clocks import arrivals, outages
from games.common.errors import Code, Problem
from games.play.batches import Batch, open_batch

logger = logging.getLogger(__name__)

T = TypeVar("T")

MOVES_IN_A_BATCH = 32
LOCKED_RETRY_SECONDS = 0.02
# The outcome of a move whose game is locked elsewhere.
_LOCKED = object()


@dataclass
class _Request:
    sender: RequestInfo
    move: Move
    handle: Callable[[], Any]
    context: Context = field(default_factory=copy_context)
    # A request is admitted once, however many batches it is tried in.
    admission: Admission | None = None

    @property
    def mover(self) -> tuple[Caller, str] | None:
        if not isinstance(self.admission, Caller):
            return None
        return replace(self.admission, idempotency_key=self.move.idempotency_key), self.move.game_id

    def answer(self, admission: Admission | None, batch: Batch | None = None) -> Any:
        """Gives the answer, or the exception that a WebSocket's operation ends in."""
        self.context.run(callers.batch_admission.set, admission)
        try:
            return self.context.run(partial(batch.serve, self.handle) if batch else self.handle)
        except Exception as error:
            return error


async def play(place: Place, sender: RequestInfo, move: Move, handle: Callable[[], T]) -> T:
    """Play a move in the next batch, and try again while its game is locked elsewhere.

    It keeps trying for twice the database's time limit, so that it outlasts a stalled database, or
    a frozen process that still holds the game's lock.
    """
    request = _Request(sender, move, handle)
    give_up_at = time.monotonic() + 2 * settings.KINGDOM_DATABASE_SECONDS
    while True:
        try:
            outcome: T = await _pool.submit(place, request, max(give_up_at - time.monotonic(), 1))
        except Problem as problem:
            if problem.code is Code.OVERLOADED:
                _note_outage()
            raise
        if outcome is not _LOCKED:
            return outcome
        if time.monotonic() > give_up_at:
            raise errors.refuse_as_unavailable("locked")
        await asyncio.sleep(LOCKED_RETRY_SECONDS)


def play_together(requests: Sequence[_Request], *, is_second_try: bool = False) -> list[Any]:
    close_old_connections()
    try:
        _admit([request for request in requests if request.admission is None])
        return _play_batch(requests)
    except (OperationalError, InterfaceError) as error:
        for request in requests:
            request.context.run(_note_outage)
        outages.share_refusals()
        return [request.answer(error) for request in requests]
    except Exception as error:
        if is_second_try:
            return [request.answer(error) for request in requests]
        logger.warning("A batch of moves failed, so each is played by itself: %r", error)
        return [play_together([request], is_second_try=True)[0] for request in requests]


def _admit(requests: Sequence[_Request]) -> None:
    if requests:
        senders = [(request.sender, partial(str, request.move.game_id)) for request in requests]
        for request, admission in zip(requests, callers.admit_all(senders), strict=True):
            request.admission = admission


def _play_batch(requests: Sequence[_Request]) -> list[Any]:
    failures: list[Exception] = []

    def watch(execute: Callable[..., Any], *statement: Any) -> Any:
        try:
            return execute(*statement)
        except (DatabaseError, InterfaceError) as error:
            failures.append(error)
            raise

    movers, outcomes = [request.mover for request in requests], []
    with open_batch(list(filter(None, movers))) as batch, connection.execute_wrapper(watch):
        for request, mover in zip(requests, movers, strict=True):
            must_wait = mover and batch.must_wait(*mover)
            outcomes.append(_LOCKED if must_wait else request.answer(request.admission, batch))
            # A view turns a failed statement into an answer, but it has spoiled the transaction.
            if failures:
                raise failures[0]
    return outcomes


def _note_outage() -> None:
    now = timezone.now()
    outages.note_refusal(arrivals.get_arrival(now), now + timedelta(seconds=errors.RETRY_SECONDS))


_pool = Pool("moves", play_together, at_once=MOVES_IN_A_BATCH)
