"""What clients with a normalised cache need, and Apollo's persisted queries."""

import hashlib
import json

import pytest

from api.graphql.schema import schema
from api.graphql.transport import persisted
from tests.support.client import get_id, graphql_code, ok
from tests.support.work import run_due_work

NODE = "query($id: ID!) { node(id: $id) { __typename id ... on Ticket { status } } }"


def test_a_preview_and_a_past_state_have_no_id_and_store_nothing(ada, game):
    ok(ada.play(game, "E4"))
    query = """query($id: ID!) {
        preview(gameId: $id, actions: [{type: BUILD, to: "F4"}]) { gameId seats { settlements } }
        gameAt(gameId: $id, version: 3) { seats { settlements card } }
        game(id: $id) { seats { settlements } } }"""

    data = ada.query(query, id=get_id(game))

    assert [view["seats"][0]["settlements"] for view in data.values()] == [["E4", "F4"], [], ["E4"]]
    assert data["gameAt"]["seats"][1]["card"] is None
    for name in ("GameSnapshot", "SeatSnapshot"):
        assert "id" not in schema._schema.type_map[name].fields


def test_each_seat_has_an_id_of_its_own(backend, ada, game):
    backend.start_game("ada", "bob")

    edges = ada.query("{ games { edges { node { seats { id } } } } }")["games"]["edges"]

    assert len({seat["id"] for edge in edges for seat in edge["node"]["seats"]}) == 4


def test_games_and_tickets_are_nodes_for_those_who_may_see_them(ada, cy, game):
    ticket = ok(ada.post("/tickets"), 201)["id"]

    assert ada.query(NODE, id=get_id(game))["node"] == {"__typename": "Game", "id": get_id(game)}
    assert ada.query(NODE, id=ticket)["node"] == {
        "__typename": "Ticket",
        "id": ticket,
        "status": "WAITING",
    }
    assert [cy.query(NODE, id=id)["node"] for id in (get_id(game), ticket, "?")] == [None] * 3


def test_a_screen_reaches_the_log_and_ratings_from_a_game(backend, ada, bob):
    game = backend.start_game("ada", "bob", rated=True, turn_seconds=600)
    ok(bob.post(f"{game}/resign"))
    run_due_work()
    query = """query($id: ID!) { me { stats { wins } } player(id: "bob") { stats { games } }
        game(id: $id) {
            log(first: 1) { totalCount edges { node { version } } }
            seats { player { rating { games } stats { wins } } } } }"""

    data = ada.query(query, id=get_id(game))

    assert (data["me"]["stats"], data["player"]["stats"]) == ({"wins": 1}, {"games": 1})
    assert data["game"]["log"] == {
        "totalCount": ada.read(game)["version"],
        "edges": [{"node": {"version": 1}}],
    }
    assert [seat["player"] for seat in data["game"]["seats"]] == [
        {"rating": {"games": 1}, "stats": {"wins": wins}} for wins in (1, 0)
    ]


def persist(query):
    return {"version": 1, "sha256Hash": hashlib.sha256(query.encode()).hexdigest()}


def test_a_query_is_known_by_its_hash_once_its_text_was_sent(ada, bob):
    query = "query Persisted { me { id } }"

    def send(caller, **body):
        body["extensions"] = {"persistedQuery": persist(query)}
        return caller.post(f"{caller.origin}/graphql", json=body).json()

    assert graphql_code(send(ada)) == "PERSISTED_QUERY_NOT_FOUND"
    assert graphql_code(send(ada, query="{ me { name } }")) == "invalid_request"
    assert send(ada, query=query) == {"data": {"me": {"id": "ada"}}}
    assert send(bob) == {"data": {"me": {"id": "bob"}}}


def test_only_so_many_persisted_queries_are_kept(settings):
    most = settings.CACHES["default"]["OPTIONS"]["MAX_ENTRIES"]
    stored = {
        query: persisted.PersistedQuery.read(persist(query)) for query in map(str, range(most + 1))
    }

    for query, one in stored.items():
        one.resolve(query)

    assert stored[str(most)].resolve("") == str(most)
    with pytest.raises(persisted.UnknownQuery):
        stored["0"].resolve("")


def test_a_query_can_come_by_get_and_a_mutation_cannot(ada, game):
    def get(query, *, with_text):
        stored = {"version": 1, "sha256Hash": hashlib.sha256(query.encode()).hexdigest()}
        params = {
            "variables": json.dumps({"id": get_id(game)}),
            "extensions": json.dumps({"persistedQuery": stored}),
        }
        return ada.get(
            f"{ada.origin}/graphql", params=params | ({"query": query} if with_text else {})
        )

    query, resign = (
        "query ByGet($id: ID!) { game(id: $id) { status } }",
        "mutation ByGet($id: ID!) { resignGame(gameId: $id) { id } }",
    )

    assert graphql_code(ok(get(query, with_text=False))) == "PERSISTED_QUERY_NOT_FOUND"
    assert {get(resign, with_text=given).status_code for given in (True, False)} == {405}
    for given in (True, False):
        assert ok(get(query, with_text=given)) == {"data": {"game": {"status": "ACTIVE"}}}
