"""A player lets a third party's client play for them, and keeps the account to themselves."""

from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts import access_tokens, sightings
from games.events.sequencing import sequence_all
from games.models import Token
from games.streams.events import EventFeed
from games.streams.feeds import read_together
from games.streams.games import LogFeed
from tests.games.play.test_feeds import find_caller
from tests.support.client import get_id, graphql_code, ok, pointers, refusal
from tests.support.work import later

PATH = "/me/access_tokens"
FORBIDDEN, UNKNOWN = (403, "forbidden"), (401, "unauthenticated")


@pytest.fixture(autouse=True)
def public_api(backend):
    ok(backend.patch("/app", json={"public_api": True}))


def ask(player, **changes):
    return player.post(PATH, json={"name": "Bot", "scope": "play"} | changes)


def grant(player, **changes):
    made = ok(ask(player, **changes), 201)
    client = player.using(made["token"])
    client.id = made["id"]
    return client


def test_it_plays_from_any_origin_and_its_secret_is_shown_once(ada, game):
    made = ok(ask(ada, name="Böt <b>"), 201)
    bot = ada.using(secret := made.pop("token"))
    assert ada.read(PATH)["results"] == [made]
    assert (made["name"], made["last_used_at"]) == ("Böt <b>", None)

    bot.headers["Origin"] = "https://elsewhere.example"
    answer = bot.play(game, "E4")

    assert ok(answer)["version"] == ada.read(game)["version"]
    assert answer.headers["Access-Control-Allow-Origin"] == "https://elsewhere.example"
    assert secret.startswith("kd_access_")


def test_a_move_takes_no_more_queries_than_with_any_token(backend, ada, game):
    counts = []
    for client, space in ((backend.with_token("ada"), "E4"), (grant(ada), "F4")):
        client.read(game)
        with CaptureQueriesContext(connection) as queries:
            ok(client.play(game, space))
        counts.append(len(queries))

    assert counts[0] == counts[1]


def test_the_list_has_each_tokens_last_use(ada):
    used, _ = grant(ada), grant(ada)
    used.read("/me")
    noted = ada.read(PATH)["results"]
    sightings.store()

    assert [bool(token["last_used_at"]) for token in noted] == [False, True]
    assert ada.read(PATH)["results"] == noted
    assert Token.objects.get(pk=used.id).last_used_at


def test_one_that_may_only_read_cannot_play(ada, game):
    watcher = grant(ada, scope="read")

    assert watcher.read(game)["legal"] == []
    assert refusal(watcher.play(game, "E4")) == FORBIDDEN


def test_it_learns_nothing_of_the_players_friends(ada, bob, game):
    bot = grant(ada)
    own, theirs = (EventFeed(find_caller(client), None) for client in (ada, bot))
    ok(bob.post("/me/friends", json={"player": "ada"}), 201)
    everything = [event["type"] for event in ada.read_all("/events")]

    streamed = [[event.type for event in batch] for batch in read_together([own, theirs])]

    assert everything[-1] == "friend.requested"
    assert streamed == [everything, everything[:-1]]
    assert [event["type"] for event in bot.read_all("/events", limit=1)] == everything[:-1]
    assert bot.query("{ events { totalCount } }")["events"]["totalCount"] == len(everything) - 1
    assert ada.read("/me")["friend_code"]
    assert bot.read("/me")["friend_code"] is None
    assert refusal(bot.get("/me/friends")) == FORBIDDEN
    assert graphql_code(bot.graphql("{ friends { totalCount } }")) == "forbidden"


def test_what_is_handed_to_its_stream_is_filtered_too(ada, bob, game):
    feed = EventFeed(find_caller(grant(ada)), None)
    read_together([feed])
    ok(bob.post("/me/friends", json={"player": "ada"}), 201)
    ok(bob.post(f"{game}/resign"))
    with mock.patch("games.runtime.announcements.hand_over") as hand_over:
        sequence_all()
    [parcel] = [parcel for topic, parcel in hand_over.call_args[0][0] if topic == feed.topics[0]]

    assert "friend.requested" in [event.type for event in parcel.events]
    assert feed.take(parcel) == [e for e in parcel.events if e.type != "friend.requested"]


ENDINGS = {
    "revoked": (lambda app, ada, bot: ada.delete(f"{PATH}/{bot.id}"), UNKNOWN),
    "given up": (lambda app, ada, bot: bot.delete("/me/token"), UNKNOWN),
    "signed out everywhere": (lambda app, ada, bot: app.delete("/players/ada/tokens"), UNKNOWN),
    "erased": (lambda app, ada, bot: app.delete("/players/ada"), UNKNOWN),
    "banned": (lambda app, ada, bot: app.put("/players/ada/ban"), (403, "banned")),
    "restricted": (
        lambda app, ada, bot: app.patch("/players/ada", json={"restricted": True}),
        FORBIDDEN,
    ),
    "turned off": (lambda app, ada, bot: app.patch("/app", json={"public_api": False}), FORBIDDEN),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_stops_at_once_with_its_links_and_streams(nobody, backend, ada, game, ending):
    bot, (end, expected) = grant(ada), ENDINGS[ending]
    link = nobody.origin + ok(bot.post("/links", json={"path": f"{game}/board.svg"}), 201)["url"]
    feed = LogFeed(find_caller(bot), get_id(game), 0)
    assert nobody.get(link).is_success

    assert end(backend, ada, bot).is_success

    assert refusal(bot.get(game)) == refusal(nobody.get(link)) == expected
    assert read_together([feed])[0].code == expected[1]


@pytest.mark.parametrize("ending", ["restricted", "turned off"])
def test_while_none_can_be_made_the_old_ones_can_be_revoked(backend, ada, ending):
    bot = grant(ada)
    ok(ENDINGS[ending][0](backend, ada, bot))

    assert refusal(ask(ada)) == FORBIDDEN
    assert [token["id"] for token in ada.read(PATH)["results"]] == [bot.id]
    ok(ada.delete(f"{PATH}/{bot.id}"), 204)


def test_making_one_needs_a_fresh_sign_in(nobody, sign_up):
    gus = sign_up()
    assert refusal(ask(grant(gus))) == FORBIDDEN

    with later(minutes=11):
        assert refusal(ask(gus)) == (401, "token_expired")
        assert refusal(ask(gus.using(ok(gus.post("/me/token"), 201)["token"])))[0] == 401
        ok(ask(nobody.signed_in(nobody.refresh(gus.session))), 201)


def test_a_backends_player_gets_one_from_the_backend_and_can_revoke_it(backend, ada):
    phone, bot = backend.with_token("ada", ttl_seconds=60), grant(ada)

    assert refusal(ask(phone)) == refusal(ask(backend)) == FORBIDDEN
    ok(phone.delete(f"{PATH}/{bot.id}"), 204)


def test_it_outlasts_its_makers_session_but_not_signing_out_everywhere(sign_up):
    gus, ida = sign_up(), sign_up("Ida")
    his, hers = grant(gus), grant(ida)

    ok(gus.delete("/me/token"), 204)
    ok(ida.delete("/me/sessions"), 204)

    assert his.read("/me")["id"] == gus.id
    assert refusal(hers.get("/me")) == UNKNOWN


def test_giving_it_up_leaves_the_players_devices(backend, ada, push_service):
    ok(push_service.register(backend.with_token("ada"), "phone"), 201)

    ok(grant(ada).delete("/me/token"), 204)

    assert len(ada.read("/me/devices")["results"]) == 1


def test_only_ones_own_access_tokens_are_revoked_by_id(backend, ada, bob):
    backend.with_token("ada")
    ordinary = Token.objects.get().pk

    for token_id in (ordinary, grant(bob).id, "x"):
        assert refusal(ada.delete(f"{PATH}/{token_id}")) == (404, "not_found")


def test_a_player_has_only_so_many_that_have_not_expired(ada, monkeypatch):
    monkeypatch.setattr(access_tokens, "MAX_ACCESS_TOKENS", 2)
    brief, _ = grant(ada, ttl_seconds=60), grant(ada)
    assert refusal(ask(ada)) == (409, "quota_reached")

    with later(minutes=2):
        assert refusal(brief.get("/me")) == (401, "token_expired")
        assert len(ada.read(PATH)["results"]) == 1
        ok(ask(ada), 201)


def test_revoked_ones_count_against_the_rate_of_making_them(ada, monkeypatch):
    monkeypatch.setattr(access_tokens, "MADE_IN_A_DAY", 2)
    for _ in range(2):
        ok(ada.delete(f"{PATH}/{grant(ada).id}"), 204)

    assert refusal(ask(ada)) == (429, "rate_limited")


def test_a_client_that_floods_does_not_lock_its_player_out(ada, settings):
    settings.KINGDOM_RATE_PER_PLAYER = 5
    bot = grant(ada)

    assert [bot.get("/me").status_code for _ in range(10)][-1] == 429
    ok(ada.delete(f"{PATH}/{bot.id}"), 204)


@pytest.mark.parametrize(
    "fault", [{"name": " "}, {"name": "\0"}, {"scope": "manage"}, {"ttl_seconds": 0}]
)
def test_bad_input_is_named(ada, fault):
    assert pointers(ask(ada, **fault)) == [f"/{name}" for name in fault]


def test_it_is_in_the_players_export(backend, ada):
    grant(ada)
    export = backend.read("/players/ada/export")

    assert (export["access_tokens"], export["tokens"]) == (ada.read(PATH)["results"], [])


def test_graphql_makes_lists_and_revokes_them(ada):
    made = ada.query('mutation { createAccessToken(input: {name: "B", scope: PLAY}) { id token } }')
    token_id, secret = made["createAccessToken"].values()
    bot = ada.using(secret)
    assert bot.query("{ me { id games { totalCount } } }")["me"]["id"] == "ada"

    listed = ada.query("{ accessTokens { edges { node { id name } } } }")["accessTokens"]
    ada.query("mutation($id: ID!) { revokeAccessToken(id: $id) }", id=token_id)

    assert listed["edges"] == [{"node": {"id": token_id, "name": "B"}}]
    assert refusal(bot.get("/me")) == UNKNOWN
