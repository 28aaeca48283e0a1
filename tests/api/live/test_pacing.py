import asyncio
from unittest import mock

from api.live import pacing


def test_only_a_player_whose_subscriptions_are_costly_waits():
    eve, ada, cpu = mock.Mock(), mock.Mock(), mock.Mock(return_value=0)

    async def send_item(caller):
        async with pacing.pace(caller, cost=100):
            cpu.return_value += 10

    async def scenario():
        await send_item(eve)
        tasks = [asyncio.create_task(send_item(caller)) for caller in (eve, ada)]
        await asyncio.sleep(0)
        return [task.done() for task in tasks]

    with mock.patch("time.thread_time", cpu):
        assert asyncio.run(scenario()) == [False, True]
