import asyncio
from unittest import mock

import pytest

from api.live import pacing
from api.live.meter import Meter
from games.accounts.callers import Caller, Visitor
from games.models import App, Player, Token


def make_player(pk):
    return Caller(App(pk=1), Token(pk=pk), Player(pk=pk))


def make_visitor(number):
    return Caller(App(pk=1), Visitor(f"192.0.2.{number}"))


@pytest.fixture(autouse=True)
def _fresh_meters(monkeypatch):
    for meter in vars(pacing).values():
        if isinstance(meter, Meter):
            monkeypatch.setattr(meter, "_empty_at", {})


def find_who_goes_on(costly, seconds, *others):
    cpu = mock.Mock(return_value=0)

    async def send_item(caller):
        async with pacing.pace(caller, cost=100):
            cpu.return_value += seconds

    async def scenario():
        await send_item(costly)
        tasks = [asyncio.create_task(send_item(caller)) for caller in (costly, *others)]
        await asyncio.sleep(0)
        return [task.done() for task in tasks]

    with mock.patch("time.thread_time", cpu):
        return asyncio.run(scenario())


def test_only_a_player_whose_subscriptions_are_costly_waits():
    assert find_who_goes_on(make_player(1), 10, make_player(2)) == [False, True]


def test_an_address_whose_subscriptions_are_costly_waits():
    assert find_who_goes_on(make_visitor(1), 0.3, make_visitor(2)) == [False, True]


def test_the_public_as_a_whole_waits_and_players_do_not():
    others = make_visitor(2), make_player(1)

    assert find_who_goes_on(make_visitor(1), 10, *others) == [False, False, True]
