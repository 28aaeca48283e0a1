import time
from unittest import mock

from api import limits
from games.models import App
from tests.support.client import graphql_code, ok, refusal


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


def test_waiting_as_long_as_retry_after_says_is_enough(backend):
    charge = limits._charge
    with mock.patch.object(
        limits, "_charge", lambda budget: charge(budget._replace(requests=1, seconds=2))
    ):
        ok(backend.get("/me"))
        time.sleep(0.6)

        time.sleep(int(backend.get("/me").headers["Retry-After"]))

        ok(backend.get("/me"))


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
