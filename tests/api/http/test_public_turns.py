"""The public takes no thread and no stream from a player."""

import asyncio
import threading
from contextlib import ExitStack

import pytest

from api.http import serving
from api.http.callers import RequestInfo
from api.http.kinds import ORDINARY, Move
from api.live import slots
from games.accounts.callers import Caller, Visitor
from games.common.errors import Problem
from games.models import ApiKey, App

MOVE = Move("game", None, is_cheap=True)


@pytest.mark.parametrize("kind", [ORDINARY, MOVE, lambda: MOVE], ids=["read", "move", "mutation"])
def test_a_player_is_served_while_the_public_hangs(db, kind):
    released, threads = threading.Event(), set()

    def hang():
        threads.add(threading.current_thread().name)
        released.wait(60)

    async def scenario():
        crowd = [RequestInfo(None, None, f"192.0.2.{n}", None, "", app_id="app") for n in range(9)]
        hanging = [asyncio.create_task(serving.serve(sender, hang, kind)) for sender in crowd]
        await asyncio.sleep(0.05)
        try:
            player = RequestInfo("Bearer kd_player_ada", None, "192.0.2.1", None, "")
            return await serving.serve(player, lambda: "served")
        finally:
            released.set()
            await asyncio.gather(*hanging)

    assert asyncio.run(scenario()) == "served"
    assert threads == {"public_0"}


def count_slots(held, callers, **options):
    """How many of these callers get a stream, which they then keep."""
    count = 0
    for caller in callers:
        try:
            held.enter_context(slots.hold_slot(caller, **options))
        except Problem:
            continue
        count += 1
    return count


def visit(app, address):
    return Caller(App(pk=app), Visitor(f"192.0.2.{address}"))


def test_the_publics_streams_are_capped_by_address_and_by_app(settings):
    settings.KINGDOM_MAX_PUBLIC_STREAMS_PER_ADDRESS, settings.KINGDOM_MAX_PUBLIC_STREAMS = 2, 5
    settings.KINGDOM_MAX_STREAMS_PER_APP = 3
    with ExitStack() as held:
        assert count_slots(held, [visit(1, 1)] * 9, has_own_socket=False) == 2
        assert count_slots(held, [visit(1, n) for n in range(9)], has_own_socket=False) == 3
        assert count_slots(held, [Caller(App(pk=1), ApiKey())] * 9) == 3


def test_a_crowd_leaves_an_app_all_of_its_sockets(monkeypatch):
    monkeypatch.setattr(slots, "get_open_file_limit", lambda: slots.RESERVED_FILES + 50)
    own = [Caller(App(pk=1), ApiKey())] * 50
    with ExitStack() as held:
        undisturbed = count_slots(held, own)
    with ExitStack() as held:
        assert count_slots(held, [visit(n % 3, n) for n in range(50)]) > 0
        assert count_slots(held, own) == undisturbed
