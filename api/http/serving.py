"""Finding a thread for each request: one for moves, sign-ins or the public, or an ordinary one."""

from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from django.conf import settings

from api.http import moves, tenants
from api.http.callers import RequestInfo
from api.http.kinds import ORDINARY, SIGN_IN, Classified, Move
from api.http.threads import with_sound_connection
from api.http.turns import Place, Pool
from games.clocks import arrivals

T = TypeVar("T")

SIGN_IN_THREADS = 3


def _run_each(works: Sequence[Callable[[], Any]]) -> list[Any]:
    return [with_sound_connection(work) for work in works]


_ordinary = Pool("web", _run_each, threads=settings.KINGDOM_WEB_THREADS)
# With threads of their own, sign-ins whose provider hangs delay nothing else.
_sign_ins = Pool("sign-in", _run_each, threads=SIGN_IN_THREADS)
# The public has one too, so no player ever queues behind them.
_public = Pool("public", _run_each)


async def serve(sender: RequestInfo, work: Callable[[], T], kind: Classified = ORDINARY) -> T:
    """Run a request's work when its sender's turn comes. Raises a `Problem` if it is refused."""
    place = tenants.find_place(sender.authorization, sender.player_id, sender.address)
    pool = _public if sender.is_public else _ordinary
    if callable(kind):
        kind = await run_in_turn(place, kind, pool)
    if isinstance(kind, Move) and kind.is_cheap and not sender.is_public:
        # Any other request can be made to wait behind its sender's own costly ones. If that wait
        # were free too, it would buy time to think.
        with arrivals.receive_move():
            return await moves.play(place, sender, kind, work)
    return await run_in_turn(place, work, _sign_ins if kind is SIGN_IN else pool)


async def run_in_turn(place: Place, work: Callable[[], T], pool: Pool[Any] = _ordinary) -> T:
    in_context = partial(copy_context().run, work)
    outcome: T = await pool.submit(place, in_context, settings.KINGDOM_QUEUE_SECONDS)
    return outcome
