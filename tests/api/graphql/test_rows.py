"""Lists take a fixed number of queries. Players and tickets leave that to the optimizer."""

import pytest

from games.models import Player, Standing
from tests.support.client import graphql_code, ok
from tests.support.work import match_tickets

LISTS = {
    "players": "id name birthDate",
    "tickets": "id status createdAt seats turnSeconds botsAfterSeconds bot game heldUntil",
    "leaderboard": "rank rating mu sigma games player { id name }",
}


@pytest.fixture
def size():
    return 4


@pytest.fixture
def crowd(backend, size):
    for number in range(size):
        ok(backend.add_player(f"p{number}").post("/tickets"), 201)
    match_tickets()
    for number, player in enumerate(Player.objects.all()):
        Standing.objects.create(player=player, app=player.app, rating=1000 + number // 2)


def ask(field, selection, arguments="first: 20"):
    return f"{{ {field}({arguments}) {{ edges {{ cursor node {{ {selection} }} }} }} }}"


@pytest.mark.parametrize("size", [2, 10])
@pytest.mark.parametrize("field", LISTS)
def test_a_list_takes_as_many_queries_at_any_size(
    backend, crowd, size, field, django_assert_num_queries
):
    # The key, and the page with its joins. Ranks take two more.
    with django_assert_num_queries(4 if field == "leaderboard" else 2):
        edges = backend.query(ask(field, LISTS[field]))[field]["edges"]

    assert len(edges) == size


@pytest.mark.parametrize(
    ("field", "name"), [("players", "id"), ("tickets", "id"), ("leaderboard", "rank")]
)
def test_a_cursor_is_the_one_that_rest_gives(backend, crowd, field, name):
    cursor = backend.read(f"/{field}", limit=1)["next"]
    rest = backend.read(f"/{field}", cursor=cursor)["results"]

    edges = backend.query(ask(field, name, f'after: "{cursor}"'))[field]["edges"]

    assert [edge["node"][name] for edge in edges] == [row[name] for row in rest]
    assert len(rest) == 3


def test_a_birth_date_is_for_the_app_alone(backend, ada):
    ok(backend.put("/players/ada", json={"name": "Ada", "birth_date": "1990-01-02"}))

    days = [c.query('{ player(id: "ada") { birthDate } }')["player"] for c in (backend, ada)]

    assert days == [{"birthDate": "1990-01-02"}, {"birthDate": None}]


@pytest.mark.parametrize(
    ("query", "cost"),
    [
        ("{ me { id } }", 102),
        ('{ stats(playerId: "a") { games } }', 2502),
        ("{ leaderboard { edges { node { games } } } }", 101 + 20 * (1 + 3)),
        ("{ me { ... on Me { games(first: 2) { edges { cursor } } } } }", 202 + 2 * (125 + 2)),
        ('{ ...f } fragment f on Query { log(gameId: "") { edges { cursor } } }', 101 + 100 * 7),
        ('{ record(gameId: "") }', 2501),
    ],
)
def test_a_cost_comes_from_the_field_and_not_from_its_name(backend, settings, query, cost):
    settings.KINGDOM_MAX_GRAPHQL_COST = 1

    answer = backend.graphql(query)

    assert graphql_code(answer) == "invalid_request"
    assert answer["errors"][0]["extensions"]["params"]["found"] == cost
