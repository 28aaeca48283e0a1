import pytest

from tests.support.client import get_id, graphql_code, ok
from tests.support.work import run_due_work

GAME = """query($id: ID!) { game(id: $id) {
    status version updatedAt turn { seat terrain } seats { seat supply settlements card }
    legal { type tile from to } result { seats { seat rank gold lines { goal gold hexes } } } } }"""
PLAY = """mutation($id: ID!, $actions: [ActionInput!]!, $version: Int, $key: String) {
    play(gameId: $id, actions: $actions, version: $version, idempotencyKey: $key) { version } }"""
MY_GAMES = """query($first: Int, $after: String, $mine: Boolean) { me { id name
    games(first: $first, after: $after, awaitingMe: $mine) {
        edges { node { id seats { card player { name } } } }
        pageInfo { hasNextPage endCursor } } } }"""
BUILD = [{"type": "BUILD", "to": " e4"}]


def test_a_game_has_the_rest_fields_in_camel_case_with_enums_in_upper_case(ada, game):
    rest, view = ada.read(game), ada.query(GAME, id=get_id(game))["game"]

    assert (view["status"], view["turn"]) == ("ACTIVE", {"seat": 0, "terrain": "GRASS"})
    assert view["updatedAt"] == rest["updated_at"]
    assert [seat["card"] for seat in view["seats"]] == ["GRASS", None]
    assert view["legal"] == [rest["legal"][0] | {"type": "BUILD"}]


def test_a_finished_game_has_its_result(ada, game):
    ok(ada.play(game, "E4"))
    ok(ada.post(f"{game}/resign"))
    run_due_work()

    lines = ada.query(GAME, id=get_id(game))["game"]["result"]["seats"][0]["lines"]

    assert lines[-1] == {"goal": "CASTLES", "gold": 3, "hexes": ["D4"]}


def test_play_shares_idempotency_keys_with_rest(ada, game):
    assert ada.query(PLAY, id=get_id(game), actions=BUILD, version=3, key="k")["play"] == {
        "version": 4
    }

    assert ok(ada.play(game, "E4", version=3, key="k"))["version"] == ada.read(game)["version"] == 4


@pytest.mark.parametrize(
    ("variables", "code", "pointer"),
    [
        ({"version": 1}, "stale_version", "/version"),
        ({"version": -1}, "invalid_request", "/version"),
        ({"actions": []}, "invalid_request", "/actions"),
        ({"actions": [{"type": "BUILD", "to": "A7"}]}, "wrong_terrain", "/actions/0"),
        ({"actions": [*BUILD, {"type": "BUILD", "to": "Z9"}]}, "invalid_request", "/actions/1/to"),
        ({"actions": [{"type": "BUILD", "to": 7}]}, "invalid_request", "/actions/0/to"),
        (
            {"actions": [{"type": "MOVE", "tile": "BARN", "from": "A1", "to": "E4"}]},
            "tile_not_ready",
            "/actions/0",
        ),
    ],
)
def test_a_refusal_has_the_rest_code_and_pointer(ada, game, variables, code, pointer):
    answer = ada.graphql(PLAY, **{"id": get_id(game), "actions": BUILD} | variables)

    assert graphql_code(answer) == code
    assert answer["errors"][0]["extensions"]["errors"][0]["pointer"] == pointer


@pytest.mark.parametrize(("argument", "value"), [("first", 101), ("after", "nonsense")])
def test_a_bad_page_names_the_argument_that_was_sent(ada, argument, value):
    answer = ada.graphql(MY_GAMES, **{argument: value})

    assert graphql_code(answer) == "invalid_request"
    assert answer["errors"][0]["message"].startswith(f"/{argument}: ")


def test_callers_are_the_same_as_over_rest(nobody, backend, stranger, game):
    assert graphql_code(nobody.graphql(GAME, id=get_id(game))) == "unauthenticated"
    assert graphql_code(stranger.graphql(GAME, id=get_id(game))) == "not_found"
    assert graphql_code(backend.graphql(PLAY, id=get_id(game), actions=BUILD)) == "forbidden"
    assert nobody.query("{ __schema { queryType { name } } }")


def test_my_games_are_a_connection(backend, ada, bob, game):
    second = backend.start_game("bob", "ada")

    first_page = ada.query(MY_GAMES, first=1)["me"]["games"]
    last_page = ada.query(MY_GAMES, after=first_page["pageInfo"]["endCursor"])["me"]["games"]

    assert [page["edges"][0]["node"]["id"] for page in (first_page, last_page)] == [
        get_id(second),
        get_id(game),
    ]
    assert [page["pageInfo"]["hasNextPage"] for page in (first_page, last_page)] == [True, False]
    assert ada.query(MY_GAMES, mine=True)["me"]["games"]["edges"] == last_page["edges"]


@pytest.mark.parametrize("count", [1, 10])
def test_queries_do_not_grow_with_the_page(backend, ada, django_assert_num_queries, count):
    for _ in range(count):
        backend.start_game("ada", "bot:easy")
    token = backend.with_token("ada")
    token.read("/me")  # The first look makes her friend code.

    with django_assert_num_queries(4):  # The token, the games, their seats, their logs.
        assert len(token.query(MY_GAMES)["me"]["games"]["edges"]) == count
