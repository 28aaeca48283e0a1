import asyncio
import gc
from unittest import mock

from graphql.execution.collect_fields import FieldDetails
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from api.graphql.schema import schema
from tests.input.test_twin_worlds import SCHEMA, select_all
from tests.support.client import get_id, ok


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


def test_every_field_of_a_game_is_as_the_librarys_own_executor_gives_it(ada, game, monkeypatch):
    ok(ada.play(game, "E4"))
    fragments = {}
    selection = select_all(SCHEMA.query_type.fields["game"], fragments)
    query = f"query($id: ID!) {{ game(id: $id) {selection} }} {' '.join(fragments.values())}"

    ours = ada.graphql(query, id=get_id(game))["data"]
    monkeypatch.setattr(schema, "execution_context_class", StrawberryGraphQLCoreExecutionContext)

    assert ours["game"]["seats"][0]["settlements"] == ["E4"]
    assert ours == ada.graphql(query, id=get_id(game))["data"]


def test_a_value_that_its_type_cannot_hold_is_an_error_with_its_path():
    async def send_entry(info, open_feed):
        yield mock.Mock(version=7, seat=2**40)

    async def listen():
        query = 'subscription { gameLog(gameId: "g") { version seat } }'
        context = mock.Mock(cost=0, operation_name=None)
        return await anext(await schema.subscribe(query, context_value=context))

    with mock.patch("api.graphql.subscriptions.subscribe", send_entry):
        result = asyncio.run(listen())

    assert result.data == {"gameLog": {"version": 7, "seat": None}}
    assert [error.path for error in result.errors] == [["gameLog", "seat"]]
