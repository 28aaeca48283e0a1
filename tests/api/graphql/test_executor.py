import asyncio
import gc
from unittest import mock

from graphql.execution.collect_fields import FieldDetails

from api.graphql.schema import schema


def count_fields():
    gc.collect()
    return sum(type(one) is FieldDetails for one in gc.get_objects())


def test_a_subscription_keeps_nothing_of_the_items_that_it_has_sent():
    async def send_entries(info, open_feed):
        while True:
            yield mock.Mock(version=7)

    async def listen():
        query = 'subscription { gameLog(gameId: "g") { version } }'
        context = mock.Mock(cost=0, operation_name=None)
        results, counts = await schema.subscribe(query, context_value=context), []
        for _ in range(2):
            for _ in range(20):
                assert (await anext(results)).data == {"gameLog": {"version": 7}}
            counts.append(count_fields())
        return counts

    with mock.patch("api.graphql.subscriptions.subscribe", send_entries):
        after_20, after_40 = asyncio.run(listen())

    assert after_40 == after_20
