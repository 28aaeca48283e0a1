import json
import time
from datetime import datetime, timedelta
from unittest import mock

import pytest
from django.core import serializers

from games.models import Player, RefreshToken, Token
from tests.support import tasks
from tests.support.client import graphql_code, ok, refusal, shown
from tests.support.push_service import make_account
from tests.support.work import later

UNKNOWN = (401, "unauthenticated")
STALE = (401, "token_expired")
REFRESH = "mutation($t: String) { createSession(input: {refreshToken: $t}) { token refreshToken } }"


def test_a_guest_resumes_their_games_after_60_days(nobody, sign_up):
    guest = sign_up()
    game = guest.start_game(guest.id, "bot:easy")

    with later(days=60):
        tasks.prune()
        assert guest.get("/me").status_code == 401
        again = nobody.signed_in(nobody.refresh(guest.session))

        assert [f"/games/{found['id']}" for found in again.read_all("/games")] == [game]
        assert again.finish_turn(game)["turn"]["seat"] == 1


def test_a_refresh_token_lasts_a_year_from_its_last_use(nobody, sign_up):
    session = sign_up().session

    for days in (364, 728):
        with later(days=days):
            ok(nobody.refresh(session), 201)
    with later(days=728 + 366):
        assert refusal(nobody.refresh(session)) == (401, "token_expired")
    with later(days=728 + 400):
        tasks.prune()
        assert not RefreshToken.objects.exists()


def test_a_lost_answer_and_a_second_tab_lock_nobody_out(nobody, sign_up):
    guest = sign_up()

    tab = nobody.signed_in(nobody.refresh(guest.session))
    other = nobody.query(REFRESH, t=guest.session["refresh_token"])["createSession"]

    assert {c.read("/me")["id"] for c in (guest, tab, nobody.using(other["token"]))} == {guest.id}
    assert other["refreshToken"] == tab.session["refresh_token"] == guest.session["refresh_token"]


def test_a_refresh_token_is_stored_as_a_hash_and_is_no_bearer_token(nobody, sign_up):
    session = sign_up().session

    assert session["refresh_token"][-20:] not in serializers.serialize(
        "json", RefreshToken.objects.all()
    )
    assert refusal(nobody.using(session["refresh_token"]).get("/me")) == UNKNOWN
    assert refusal(nobody.refresh({"refresh_token": session["token"]})) == UNKNOWN
    assert graphql_code(nobody.graphql(REFRESH, t="kd_refresh_0")) == "unauthenticated"


@pytest.mark.parametrize("end", ["sign out", "everywhere", "erase", "erase me", "revoke"])
def test_a_refresh_token_ends(nobody, backend, sign_up, end):
    guest, bystander = sign_up(), sign_up()
    tab = nobody.signed_in(nobody.refresh(guest.session))
    request = {
        "sign out": lambda: tab.delete("/me/token"),
        "everywhere": lambda: tab.delete("/me/sessions"),
        "erase": lambda: backend.delete(f"/players/{guest.id}"),
        "erase me": lambda: tab.delete("/me"),
        "revoke": lambda: backend.delete(f"/players/{guest.id}/tokens"),
    }[end]

    ok(request(), 204)

    assert refusal(guest.get("/me")) == UNKNOWN
    assert refusal(nobody.refresh(guest.session)) == UNKNOWN
    ok(nobody.refresh(bystander.session), 201)


def renew(client):
    return client.using(ok(client.post("/me/token"), 201)["token"])


def test_a_renewed_token_belongs_to_the_same_session(nobody, sign_up):
    guest = sign_up()
    assert "refresh_token" not in ok(guest.post("/me/token"), 201)
    assert guest.query("mutation { renewToken { refreshToken } }") == {
        "renewToken": {"refreshToken": None}
    }
    thief = renew(renew(guest))

    ok(guest.delete("/me/token"), 204)

    assert refusal(thief.get("/me")) == UNKNOWN


def test_a_stolen_token_runs_out_once_its_session_is_refreshed(nobody, sign_up):
    guest = sign_up()
    thief = renew(guest)

    owner = nobody.signed_in(nobody.refresh(guest.session))

    assert thief.read("/me")["id"] == guest.id
    assert {refusal(old.post("/me/token")) for old in (guest, thief)} == {STALE}
    assert renew(renew(owner)).read("/me")["id"] == guest.id


def test_a_backends_token_for_a_guest_buys_nothing_lasting(backend, sign_up):
    short = backend.with_token(sign_up().id, ttl_seconds=60)

    assert refusal(short.post("/me/token")) == (403, "forbidden")
    assert refusal(short.delete("/me")) == STALE


@pytest.mark.parametrize(
    ("route", "mutation"),
    [
        ("POST /me/identities", "linkIdentity(input: {{idToken: {token}}}) {{ id }}"),
        ("DELETE /me/identities/{id}", "unlinkIdentity(id: {id})"),
        ("DELETE /me/sessions", "revokeSessions"),
        ("DELETE /me", "eraseMe"),
    ],
)
def test_a_lasting_change_needs_a_recent_sign_in(nobody, backend, sign_up, issuer, route, mutation):
    ok(backend.patch("/app", json={"identity_providers": [issuer.provider]}))
    guest, token = sign_up(), issuer.sign("third", exp=time.time() + 3600)
    for subject in ("first", "second"):
        ok(guest.post("/me/identities", json={"id_token": issuer.sign(subject)}))
    linked = guest.read("/me/identities")["results"][0]["id"]
    method, path = route.format(id=linked).split()
    query = f"mutation {{ {mutation.format(id=linked, token=json.dumps(token))} }}"

    def try_as(client):
        return client.request(method, path, json={"id_token": token} if method == "POST" else None)

    renewed = renew(guest)
    assert (refusal(try_as(renewed)), graphql_code(renewed.graphql(query))) == (STALE, STALE[1])
    with later(minutes=11):
        assert (refusal(try_as(guest)), graphql_code(guest.graphql(query))) == (STALE, STALE[1])
        assert try_as(nobody.signed_in(nobody.refresh(guest.session))).is_success


def test_the_app_key_needs_no_sign_in(backend, sign_up):
    guest = sign_up()

    ok(backend.acting_as(guest.id).delete("/me/sessions"), 204)

    assert refusal(guest.get("/me")) == UNKNOWN
    ok(backend.acting_as(guest.id).delete("/me"), 204)


def test_a_session_keeps_ten_tokens_and_renewing_never_ends_the_one_in_use(nobody, sign_up):
    phone = sign_up()

    for _ in range(25):
        renew(phone)
    assert Token.objects.count() == 10
    for _ in range(25):
        ok(nobody.refresh(phone.session), 201)

    assert (RefreshToken.objects.count(), Token.objects.count()) == (1, 10)


class TestListingAndEnding:
    @pytest.fixture
    def phone(self, nobody, issuer, sign_in):
        return nobody.signed_in(sign_in(issuer.sign()))

    @pytest.fixture
    def tablet(self, nobody, issuer, sign_in, phone):
        return nobody.signed_in(sign_in(issuer.sign()))

    def test_a_player_sees_their_sessions_and_which_one_is_asking(self, phone, tablet, sign_up):
        sign_up()

        listed = phone.read_all("/me/sessions", limit=1)

        assert [session.pop("current") for session in listed] == [False, True]
        assert phone.read("/me/export")["refresh_tokens"] == listed[::-1]
        edges = tablet.query("{ sessions { edges { node { id current } } } }")["sessions"]["edges"]
        assert edges[0]["node"] == {"id": listed[0]["id"], "current": True}

    def test_a_session_shows_when_it_last_got_a_token(self, nobody, phone, tablet):
        def count_hours(session):
            used, made = (
                datetime.fromisoformat(session[f"{k}_at"]) for k in ("last_used", "created")
            )
            return round((used - made) / timedelta(hours=1))

        with later(hours=2):
            ok(nobody.refresh(phone.session), 201)
        with later(hours=5):
            ok(tablet.post("/me/token"), 201)

            assert list(map(count_hours, phone.read_all("/me/sessions"))) == [5, 2]

    def test_a_session_that_has_run_out_is_not_listed(self, nobody, issuer, phone, tablet):
        with later(days=300):
            ok(nobody.refresh(phone.session), 201)
        with later(days=366):
            again = nobody.signed_in(nobody.refresh(phone.session))

            assert [session["current"] for session in again.read_all("/me/sessions")] == [True]

    def test_ending_one_ends_its_tokens_and_devices_and_no_other_session(
        self, nobody, backend, phone, tablet
    ):
        ok(backend.put("/app/firebase", json=make_account("https://tokens.example/")))
        ok(tablet.put("/me/devices/tablet", json={"fcm_token": "lost"}), 201)
        lost, own = (session["id"] for session in phone.read_all("/me/sessions"))

        ok(phone.delete(f"/me/sessions/{lost}"), 204)

        assert refusal(tablet.get("/me")) == refusal(nobody.refresh(tablet.session)) == UNKNOWN
        assert phone.read_all("/me/devices") == []
        phone.query("mutation($id: ID!) { revokeSession(id: $id) }", id=own)
        assert refusal(phone.get("/me")) == UNKNOWN

    def test_another_players_session_is_not_found(self, phone, sign_up):
        other = sign_up()

        for session in (other.read_all("/me/sessions")[0]["id"], "0", "x", "9" * 30):
            assert refusal(phone.delete(f"/me/sessions/{session}")) == (404, "not_found")
        ok(other.get("/me"))

    def test_a_stolen_token_cannot_lock_its_owner_out(self, phone, tablet):
        session = phone.read_all("/me/sessions")[0]["id"]
        mutation = "mutation($id: ID!) { revokeSession(id: $id) }"

        with later(minutes=11):
            assert refusal(phone.delete(f"/me/sessions/{session}")) == STALE
            assert graphql_code(phone.graphql(mutation, id=session)) == "token_expired"


def test_a_backends_token_has_no_refresh_token(backend, ada):
    assert "refresh_token" not in ok(backend.post("/players/ada/tokens"), 201)


def test_a_refresh_from_a_site_that_the_app_does_not_list_is_refused(nobody, sign_up):
    session = sign_up().session
    nobody.headers["Origin"] = "https://elsewhere.example"

    assert refusal(nobody.refresh(session)) == (403, "forbidden")


@pytest.mark.parametrize(
    "body",
    [{}, {"app": "a"}, {"id_token": "t"}, {"refresh_token": "r", "app": "a", "id_token": "t"}],
)
def test_a_session_takes_one_kind_of_proof(nobody, body):
    assert refusal(nobody.post("/sessions", json=body)) == (400, "invalid_request")


class TestSelfService:
    def test_a_guest_renames_exports_and_deletes_themselves(self, backend, sign_up, bob):
        guest = sign_up()
        game = backend.start_game(guest.id, "bob")

        assert ok(guest.patch("/me", json={"name": "Gustav"}))["name"] == "Gustav"
        assert bob.read(game)["seats"][0]["player"]["name"] == "Gustav"
        export = guest.read("/me/export")
        assert (len(export["seats"]), len(export["refresh_tokens"])) == (1, 1)
        export["player"]["last_seen_at"] = mock.ANY
        assert guest.query("{ myExport }")["myExport"] == export
        ok(guest.delete("/me"), 204)

        assert refusal(guest.get("/me")) == UNKNOWN
        seat = bob.read(game)["seats"][0]
        assert (seat["player"], seat["status"]) == (shown(None, None), "resigned")

    def test_a_backends_player_can_do_none_of_it(self, backend, ada):
        for caller in (ada, backend.with_token("ada")):
            answers = [
                caller.patch("/me", json={"name": "X"}),
                caller.get("/me/export"),
                caller.delete("/me"),
                caller.post("/me/identities", json={"id_token": "t"}),
            ]
            assert {refusal(answer) for answer in answers} == {(403, "forbidden")}

    def test_a_backend_promotes_a_guest_who_keeps_their_games(self, nobody, backend, sign_up):
        guest = sign_up()
        game = guest.start_game(guest.id, "bot:easy")

        promoted = ok(backend.patch(f"/players/{guest.id}", json={"guest": False}))

        assert (promoted["guest"], promoted["name"]) == (False, "Gus")
        again = nobody.signed_in(nobody.refresh(guest.session))
        assert (again.read("/me")["guest"], again.read(game)["my_seat"]) == (False, 0)
        demotion = backend.patch(f"/players/{guest.id}", json={"guest": True})
        assert refusal(demotion) == (400, "invalid_request")


@pytest.mark.parametrize("opted_in", [True, False])
def test_only_guests_who_never_played_and_cannot_sign_in_are_pruned(
    nobody, backend, ada, sign_up, opted_in
):
    _, host, played, returning, banned = map(sign_up, ["Idle", "Host", "Played", "Back", "Banned"])
    ok(host.post(f"{host.start_game(host.id, None)}/abort"))
    ok(backend.post(f"{backend.start_game(played.id, 'ada')}/abort"))
    ok(backend.put(f"/players/{banned.id}/ban"), 204)
    ok(backend.patch("/app", json={"prune_guests": opted_in}))
    with later(days=300):
        ok(nobody.refresh(returning.session), 201)
        tasks.prune()
        assert not Player.objects.filter(external_id=None).exists()

    with later(days=400):
        tasks.prune()

    names = {player["name"] for player in backend.read_all("/players")}
    assert names == {"Ada", "Played", "Back", "Banned", *(() if opted_in else ("Idle", "Host"))}
