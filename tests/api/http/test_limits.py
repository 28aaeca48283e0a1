from unittest import mock

import pytest

from api.http import limits
from games.common.errors import Problem
from games.models import App
from games.runtime import broker, rates
from tests.support.client import get_id, graphql_code, ok, refusal
from tests.support.installation import REDIS_URL


def test_rest_and_graphql_draw_on_one_budget_for_each_player(backend, ada, bob, settings):
    settings.KINGDOM_RATE_PER_PLAYER = 2
    ada.read("/me")
    ada.query("{ me { id } }")

    rest = backend.with_token("ada").get("/me")
    graphql = ada.post(f"{ada.origin}/graphql", json={"query": "{ me { id } }"})

    assert (
        refusal(rest)
        == (graphql.status_code, graphql_code(graphql.json()))
        == (429, "rate_limited")
    )
    assert rest.json()["params"]["limit"] == "player"
    assert "Retry-After" in graphql.headers
    ok(bob.get("/me"))


def test_waiting_as_long_as_retry_after_says_is_enough_and_less_is_not(backend, settings):
    settings.REDIS_URL, settings.KINGDOM_RATE_PER_APP = "", 1

    with mock.patch.object(rates, "time") as clock:

        def ask_at(seconds):
            clock.monotonic.return_value = seconds
            return backend.get("/me")

        ok(ask_at(0))
        wait = int(ask_at(10.6).headers["Retry-After"])

        assert [ask_at(10.6 + delay).status_code for delay in (wait - 1, wait)] == [429, 200]


@pytest.mark.skipif(not REDIS_URL, reason="it needs REDIS_URL")
def test_in_redis_retry_after_is_what_is_left_of_the_window(backend, settings):
    key = f"{settings.KINGDOM_REDIS_PREFIX}budget:app:{backend.read('/me')['app']['id']}"
    settings.KINGDOM_RATE_PER_APP, redis = 1, broker.get_redis()
    assert 0 < redis.ttl(key) <= 60
    redis.expire(key, 5000)

    wait = int(backend.get("/me").headers["Retry-After"])

    assert redis.pttl(key) / 1000 <= wait <= 5000


def test_an_app_has_a_limit_of_its_own(backend, stranger):
    App.objects.update(requests_per_minute=1)

    assert [caller.get("/me").status_code for caller in (backend, backend, stranger)] == [
        200,
        429,
        200,
    ]


def test_guessing_credentials_is_limited_without_locking_out_good_ones(nobody, backend, settings):
    settings.KINGDOM_RATE_PER_ADDRESS = 2

    assert [nobody.using("guess").get("/me").status_code for _ in range(3)] == [401, 401, 429]
    ok(backend.get("/me"))


def test_invitations_are_capped_on_both_sides(backend, ada, bob, cy, settings):
    settings.KINGDOM_MAX_INVITATIONS = 1
    game = ada.start_game("ada", "bob")

    assert refusal(ada.create_game("ada", "cy")) == (409, "quota_reached")
    assert refusal(cy.create_game("cy", "bob")) == (409, "quota_reached")
    ok(bob.post(f"{game}/leave"))
    ok(cy.create_game("cy", "bob"), 201)


def test_a_shared_budget_that_is_used_up_refuses_only_those_above_their_share(sign_up, settings):
    greedy, honest = sign_up(), sign_up()
    settings.KINGDOM_RATE_FOR_GUESTS = 12
    assert [greedy.get("/me").status_code for _ in range(11)] == [200] * 10 + [429]
    # The two guests and the address that signed them up have four each.
    assert [honest.get("/me").status_code for _ in range(5)] == [200] * 4 + [429]


@pytest.mark.parametrize("limit", ["KINGDOM_RATE_PER_APP", "KINGDOM_RATE_PER_PLAYER"])
def test_the_player_to_move_can_move_whatever_is_used_up(ada, bob, game, settings, limit):
    ada.read("/me"), bob.read("/me")
    setattr(settings, limit, 1)
    settings.KINGDOM_MOVES_OVER_THE_LIMIT = 2
    play = "mutation($id: ID!) { play(gameId: $id, actions: [{type: UNDO}]) { version } }"
    assert refusal(ada.get(game)) == refusal(bob.play(game, "A7")) == (429, "rate_limited")
    ok(ada.play(game, "E4"))
    ada.query(play, id=get_id(game))
    assert ada.play(game, "E4").json()["params"]["limit"] == "moves"


def test_a_costly_request_draws_on_its_callers_budget_by_its_cost(ada, bob, game, settings):
    settings.KINGDOM_RATE_PER_PLAYER = 5
    aliases = " ".join(f"a{n}: game(id: $id) {{ version }}" for n in range(30))
    ada.query(f"query($id: ID!) {{ {aliases} }}", id=get_id(game))
    bob.read("/games")
    assert refusal(ada.get("/me")) == refusal(bob.get("/me")) == (429, "rate_limited")


def test_what_a_player_can_store_in_a_day_is_bounded(ada, bob, game, settings):
    settings.KINGDOM_GAMES_PER_DAY, settings.KINGDOM_CHANGES_PER_DAY = 2, 3
    ada.start_game("ada", None), ok(ada.post("/tickets"), 201)
    assert ada.create_game("ada", None).json()["params"]["limit"] == "games"
    joins = [ada.post(f"{game}/join", headers={"Idempotency-Key": key}) for key in "aab"]
    assert [join.status_code for join in joins] == [200, 200, 429]
    ok(ada.play(game, "E4", key="c"))
    bob.start_game("bob", None)


def test_one_address_can_sign_up_a_thousand_guests_at_once(backend):
    app = App.objects.get(slug=backend.read("/me")["app"]["id"])
    for _ in range(1000):
        limits.charge_anonymous("192.0.2.7")
        limits.charge_sign_up(app, "192.0.2.7")
    with pytest.raises(Problem, match="sign_ups limit"):
        [limits.charge_sign_up(app, "192.0.2.7") for _ in range(2001)]
