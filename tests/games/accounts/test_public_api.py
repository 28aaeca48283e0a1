"""The public: whoever names an app, and has no credential."""

from datetime import UTC, datetime

import pytest
import time_machine

from games.models import Player
from tests.support.client import get_id, graphql_code, ok, refusal, shown
from tests.support.work import from_now, play_rated

ELSEWHERE = {"Origin": "https://fans.example"}
PREFLIGHT = ELSEWHERE | {
    "Access-Control-Request-Method": "GET",
    "Access-Control-Request-Headers": "x-app",
}
ALLOWED = "Access-Control-Allow-Origin"


@pytest.fixture
def app_id(backend):
    return ok(backend.patch("/app", json={"public_api": True}))["id"]


@pytest.fixture
def public(nobody, app_id):
    return nobody.visiting(app_id)


@pytest.fixture
def shown_game(backend, ada, bob):
    return backend.start_game("ada", "bob", visibility="public", metadata={"of": "the app"})


def test_it_is_off_until_the_app_turns_it_on(nobody, backend):
    app = backend.read("/app")
    public = nobody.visiting(app["id"])
    assert app["public_api"] is False
    assert refusal(public.get("/rules")) == (403, "forbidden")
    assert graphql_code(public.graphql("{ leaderboard { totalCount } }")) == "forbidden"
    assert ALLOWED not in nobody.options("/rules", headers=PREFLIGHT).headers

    assert ok(backend.patch("/app", json={"public_api": True}))["public_api"] is True

    assert public.read("/rules") == backend.read("/rules")


def test_an_apps_id_is_read_as_people_type_it(nobody, app_id):
    ok(nobody.get("/rules", params={"app": f" {app_id.upper()} "}))
    for wrong in ("nowhere", "\0", "ü", ""):
        assert refusal(nobody.get("/rules", params={"app": wrong})) == (401, "unauthenticated")


def test_the_public_sees_a_public_game_as_a_stranger_does(public, cy, shown_game, game):
    for path in ("", "/log", "/board.svg"):
        assert public.get(shown_game + path).text == cy.get(shown_game + path).text
        assert refusal(public.get(game + path)) == (404, "not_found")
    assert public.read(shown_game)["metadata"] is None
    assert [found["id"] for found in public.read_all("/games")] == [get_id(shown_game)]


def test_a_browser_can_name_the_app_in_the_address(nobody, app_id, shown_game):
    for path in ("/board.svg", "/stream", "/log"):
        assert nobody.get(shown_game + path, params={"app": app_id}).status_code == 200


def test_a_credential_counts_whatever_app_is_named(nobody, stranger, ada, app_id):
    named = {"X-App": app_id}

    assert ok(ada.get("/me", headers=named))["id"] == "ada"
    assert ok(stranger.get("/app", headers=named))["id"] != app_id
    for sender in (nobody.using("kd_app_unknown"), nobody.acting_as("ada")):
        assert refusal(sender.get("/rules", headers=named)) == (401, "unauthenticated")


def test_any_site_may_read_what_is_public_and_nothing_else(nobody, public, ada):
    preflight = nobody.options("/rules", headers=PREFLIGHT)
    assert "x-app" in preflight.headers["Access-Control-Allow-Headers"]
    for answer in (preflight, *(public.get(p, headers=ELSEWHERE) for p in ("/rules", "/me"))):
        assert answer.headers[ALLOWED] == ELSEWHERE["Origin"]

    refused = ada.get("/rules", headers=ELSEWHERE)
    assert refusal(refused) == (403, "forbidden")
    assert ALLOWED not in refused.headers
    assert ALLOWED not in nobody.get(f"{nobody.origin}/metrics", headers=ELSEWHERE).headers


def test_the_public_uses_up_only_its_own_budget(nobody, public, backend, ada, app_id, settings):
    ok(backend.patch("/app", json={"allow_guests": True}))
    used = backend.read("/app/usage")["days"][0]["requests"]
    settings.KINGDOM_PUBLIC_RATE_PER_ADDRESS = 15
    settings.KINGDOM_RATE_PER_ADDRESS = settings.KINGDOM_RATE_PER_APP = 10
    settings.KINGDOM_RATE_FOR_GUESTS = 10

    statuses = [public.get("/ladders").status_code for _ in range(16)]

    assert statuses == [200] * 15 + [429]
    assert graphql_code(public.graphql("{ ladders { totalCount } }")) == "rate_limited"
    assert nobody.visiting("nowhere").get("/rules").json()["params"]["limit"] == "public"
    assert backend.read("/app/usage")["days"][0]["requests"] == used + 1
    ok(ada.get("/me"))
    ok(nobody.post("/guests", json={"app": app_id, "name": "Gus"}), 201)


def test_a_costly_request_counts_as_several(public, shown_game, settings):
    settings.KINGDOM_PUBLIC_RATE_PER_ADDRESS = 3

    assert [public.get(f"{shown_game}/board.svg").status_code for _ in range(2)] == [200, 429]


@pytest.mark.parametrize("cause", ["incognito", "restricted", "birth_date"])
def test_the_public_cannot_tell_who_an_incognito_player_is(public, backend, ada, bob, cy, cause):
    game = backend.start_game("ada", "bob", visibility="public", rated=True, turn_seconds=60)
    play_rated(game, ada, bob)
    ok(bob.patch("/me", json={"avatar": "fox", "country": "DE"}))
    assert public.read("/players/bob")["country"] == "DE"

    value = from_now(days=-3650)[:10] if cause == "birth_date" else True
    ok(backend.patch("/players/bob", json={cause: value}))

    first, second = (seat["player"] for seat in public.read(game)["seats"])
    assert first == shown("ada", "Ada")
    assert second == shown(None, second["name"])
    assert second["name"].startswith("Player ")
    assert second in [entry["player"] for entry in public.read_all("/leaderboard")]
    for path in ("/players/{}", "/players/{}/stats", "/players/{}/ratings"):
        assert refusal(public.get(path.format("bob"))) == (404, "not_found")
    assert refusal(public.get("/leaderboard", params={"around": "bob"})) == (404, "not_found")
    assert public.read_all("/leaderboard", players="bob") == []
    assert public.read_all("/games", player="bob") == []
    assert len(public.read_all("/games", player="ada")) == 1
    assert cy.read("/players/bob")["name"] == "Bob"
    assert bob.read("/me")["incognito"] is True


def test_a_player_chooses_to_be_incognito_unless_they_are_restricted(public, backend, ada):
    def choose(wish):
        mine = ok(ada.patch("/me", json={"incognito": wish}))["incognito"]
        return mine, public.get("/players/ada").status_code

    assert [choose(True), choose(False)] == [(True, 404), (False, 200)]
    ok(backend.patch("/players/ada", json={"restricted": True}))
    assert choose(False) == (True, 404)


@pytest.mark.parametrize("today", ["2028-02-28", "2028-02-29", "2028-03-01", "2029-02-28"])
def test_queries_and_rows_agree_on_who_is_incognito(backend, today):
    for born in ("2012-02-28", "2012-02-29", "2012-03-01", "2013-02-28", "2013-03-01", None):
        ok(backend.put(f"/players/{born}", json={"name": "N", "birth_date": born}), 201)

    with time_machine.travel(datetime.fromisoformat(today).replace(tzinfo=UTC)):
        named = {player for player in Player.objects.all() if not player.is_incognito}
        assert set(Player.objects.filter(Player.match_named_in_public())) == named
