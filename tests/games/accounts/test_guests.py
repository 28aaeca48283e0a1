import pytest

from tests.support.client import graphql_code, ok, refusal

SITE = "https://play.example"
SIGN_UP = 'mutation($app: ID!) { signUp(app: $app, name: "Gus") { token player { id name } } }'


@pytest.fixture
def app_id(backend):
    return ok(
        backend.patch("/app", json={"allow_guests": True, "origins": ["HTTPS://Play.example:443/"]})
    )["id"]


def ask_to_join(nobody, app_id, **headers):
    return nobody.post("/guests", json={"app": app_id, "name": "Gus"}, headers=headers)


@pytest.fixture
def guest(nobody, app_id):
    return nobody.using(ok(ask_to_join(nobody, app_id), 201)["token"])


def test_guests_are_off_by_default(nobody, backend):
    assert refusal(ask_to_join(nobody, backend.read("/app")["id"])) == (403, "forbidden")
    assert refusal(ask_to_join(nobody, "nowhere")) == (404, "not_found")


def test_a_guest_plays_like_any_player_but_has_fewer_games(guest):
    me = guest.read("/me")
    assert (me["name"], me["guest"]) == ("Gus", True)

    statuses = [guest.create_game(me["id"], "bot:easy").status_code for _ in range(6)]

    assert statuses == [201] * 5 + [409]
    assert (
        refusal(guest.patch("/app", json={}))
        == refusal(guest.get("/players"))
        == (403, "forbidden")
    )


def test_only_a_guest_renews_a_token(backend, ada, guest):
    renewed = guest.using(ok(guest.post("/me/token"), 201)["token"])

    assert renewed.read("/me")["name"] == "Gus"
    assert refusal(backend.with_token("ada").post("/me/token")) == (403, "forbidden")
    reader = backend.with_token(renewed.read("/me")["id"], scope="read")
    assert refusal(reader.post("/me/token")) == (403, "forbidden")


def test_a_guest_needs_only_graphql(nobody, app_id):
    guest = nobody.using(nobody.query(SIGN_UP, app=app_id)["signUp"]["token"])

    renewed = nobody.using(guest.query("mutation { renewToken { token } }")["renewToken"]["token"])
    assert renewed.query("{ me { name guest } }")["me"] == {"name": "Gus", "guest": True}
    guest.query("mutation { revokeToken }")

    for signed_out in (guest, renewed):
        assert graphql_code(signed_out.graphql("{ me { id } }")) == "unauthenticated"


def test_sign_ups_are_limited_for_each_address_over_both_apis(nobody, app_id, settings):
    settings.KINGDOM_SIGN_UPS_PER_HOUR = 2
    ok(ask_to_join(nobody, app_id), 201)
    nobody.query(SIGN_UP, app=app_id)

    assert refusal(ask_to_join(nobody, app_id, **{"X-Forwarded-For": "192.0.2.1"})) == (
        429,
        "rate_limited",
    )
    assert graphql_code(nobody.graphql(SIGN_UP, app=app_id)) == "rate_limited"


def test_guests_share_a_budget_that_is_not_the_apps(nobody, backend, app_id, settings):
    # Each sign-up counts too.
    settings.KINGDOM_RATE_FOR_GUESTS = settings.KINGDOM_RATE_PER_APP = 5
    guests = [nobody.using(ok(ask_to_join(nobody, app_id), 201)["token"]) for _ in range(2)]

    answers = [guest.get("/me") for guest in guests * 3]

    assert [answer.status_code for answer in answers] == [200] * 4 + [429] * 2
    assert answers[-1].json()["params"]["limit"] == "guests"
    ok(backend.get("/me"))


class TestOrigins:
    def test_a_listed_origin_passes_preflight_and_may_read_answers(self, nobody, guest, app_id):
        asking = {"Origin": SITE, "Access-Control-Request-Method": "POST"}
        preflight = nobody.options("/games", headers=asking)

        assert "idempotency-key" in preflight.headers["Access-Control-Allow-Headers"]
        responses = [
            preflight,
            guest.get("/me", headers={"Origin": SITE}),
            nobody.get("/me", headers={"Origin": SITE}),
            ask_to_join(nobody, app_id, Origin=SITE),
        ]
        assert [response.status_code for response in responses] == [200, 200, 401, 201]
        assert {response.headers["Access-Control-Allow-Origin"] for response in responses} == {SITE}

    def test_one_apps_origin_is_no_use_for_another(self, nobody, stranger, app_id):
        other = ok(stranger.patch("/app", json={"allow_guests": True}))["id"]

        for response in (
            stranger.get("/me", headers={"Origin": SITE}),
            stranger.post(
                f"{nobody.origin}/graphql",
                json={"query": "{ me { id } }"},
                headers={"Origin": SITE},
            ),
            ask_to_join(nobody, other, Origin=SITE),
            ask_to_join(nobody, app_id, Origin="https://elsewhere.example"),
        ):
            assert response.status_code == 403
            assert "Access-Control-Allow-Origin" not in response.headers

    def test_the_servers_own_pages_are_always_allowed(self, backend):
        assert backend.get("/me", headers={"Origin": "http://testserver"}).status_code == 200

    @pytest.mark.parametrize("origin", ["*", "null", "play.example", f"{SITE}/path"])
    def test_what_is_no_origin_is_refused(self, backend, origin):
        assert refusal(backend.patch("/app", json={"origins": [origin]})) == (
            400,
            "invalid_request",
        )
