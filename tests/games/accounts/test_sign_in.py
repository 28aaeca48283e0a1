"""Signing in with ID tokens, from an issuer that each test starts."""

import base64
import hashlib
import hmac
import json
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from unittest import mock

import jwt
import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.core import serializers
from django.db import connection

from games.accounts import id_tokens, identities, issuer_keys
from games.models import App, Identity, IdentityProvider, Player
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import operate
from tests.support.client import graphql_code, ok, refusal, shown
from tests.support.issuer import AUDIENCE, get_key
from tests.support.locks import needs_row_locks
from tests.support.work import later, run_due_work

FALSE = (401, "unauthenticated")


ANONYMOUS = {"sign_in_provider": "anonymous", "identities": {}}


def test_the_first_sign_in_makes_a_player_and_later_ones_find_them(nobody, issuer, sign_in):
    first = nobody.signed_in(sign_in(issuer.sign(), name="Eve"))
    second = nobody.signed_in(sign_in(issuer.sign(key="ec"), name="Other"))
    other = nobody.signed_in(sign_in(issuer.sign("subject-2")))

    assert first.session["player"] == second.session["player"] == shown(first.id, "Eve")
    assert other.id != first.id
    assert second.read("/me")["guest"] is False
    assert ok(second.patch("/me", json={"name": "Evie"}))["name"] == "Evie"
    assert nobody.signed_in(nobody.refresh(first.session)).id == first.id


def test_nothing_stored_tells_of_the_subject(nobody, issuer, sign_in):
    address = "eve@example.com"
    player = nobody.signed_in(sign_in(issuer.sign(address, email=address, name=address)))

    stored = serializers.serialize("json", [*Player.objects.all(), *Identity.objects.all()])
    assert "eve@" not in stored + player.get("/me/export").text


def test_one_subject_is_two_players_in_two_apps(nobody, stranger, issuer, sign_in):
    other = ok(stranger.patch("/app", json={"identity_providers": [issuer.provider]}))["id"]

    ours, theirs = (nobody.signed_in(sign_in(issuer.sign(), **m)) for m in ({}, {"app": other}))

    assert ours.id != theirs.id
    assert theirs.read("/me")["app"]["id"] == other


def sign_by_hand(header, claims, key=b""):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    signed = b".".join(encode(json.dumps(part).encode()) for part in (header, claims))
    return (signed + b"." + encode(key and hmac.digest(key, signed, "sha256"))).decode()


def use_public_key_as_secret(issuer):
    pem = (
        get_key("first").public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    )
    return sign_by_hand({"alg": "HS256", "kid": "first"}, issuer.write_claims(), pem)


FALSE_TOKENS = {
    "wrong signature": lambda issuer: issuer.sign(key="forged", kid="first"),
    "unknown key": lambda issuer: issuer.sign(key="forged"),
    "a key of another kind": lambda issuer: issuer.sign(key="ec", kid="first"),
    "alg none": lambda issuer: sign_by_hand({"alg": "none", "kid": "first"}, issuer.write_claims()),
    "symmetric": use_public_key_as_secret,
    "another audience": lambda issuer: issuer.sign(aud="com.example.other"),
    "no audience": lambda issuer: issuer.sign(aud=None),
    "another issuer": lambda issuer: issuer.sign(iss=f"{issuer.url}/other"),
    "expired": lambda issuer: issuer.sign(exp=int(time.time()) - 2),
    "no expiry": lambda issuer: issuer.sign(exp=None),
    "endless": lambda issuer: issuer.sign(exp=float("inf")),
    "not yet valid": lambda issuer: issuer.sign(nbf=int(time.time()) + 600),
    "no subject": lambda issuer: issuer.sign(""),
    "odd header": lambda issuer: sign_by_hand({"alg": ["RS256"]}, issuer.write_claims()),
    "odd claims": lambda issuer: sign_by_hand({"alg": "RS256"}, [1]),
    "several audiences": lambda issuer: issuer.sign(aud=[AUDIENCE, "other"]),
    "another party": lambda issuer: issuer.sign(aud=[AUDIENCE, "other"], azp="other"),
    "a logout token": lambda issuer: issuer.sign(header={"typ": "logout+jwt"}),
    "an access token": lambda issuer: issuer.sign(header={"typ": "application/AT+JWT"}),
    "Keycloak's access token": lambda issuer: issuer.sign(typ="Bearer"),
    "no token": lambda issuer: "ünsinn",
}


@pytest.mark.parametrize("fault", FALSE_TOKENS)
def test_a_false_token_is_a_401(nobody, issuer, app, sign_in, fault):
    token = FALSE_TOKENS[fault](issuer)
    query = "mutation($in: SessionInput!) { createSession(input: $in) { token } }"

    assert refusal(sign_in(token)) == FALSE
    answer = nobody.graphql(query, **{"in": {"app": app, "idToken": token}})
    assert graphql_code(answer) == "unauthenticated"
    assert not Player.objects.exists()


HASHED = hashlib.sha256(b"n-1").hexdigest()


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        ("n-1", "n-1", 201),
        (HASHED, "n-1", 201),
        (HASHED.upper(), "n-1", 201),
        ("n-2", "n-1", 401),
        (None, "n-1", 401),
        ("n-1", None, 401),
        (HASHED, None, 401),
        (HASHED, HASHED, 401),
        (["n-1"], "n-1", 401),
    ],
)
def test_a_nonce_must_be_proved(issuer, sign_in, sign_up, claim, given, status):
    proof = {"id_token": issuer.sign("linked", nonce=claim), "nonce": given}

    assert sign_in(issuer.sign(nonce=claim), nonce=given).status_code == status
    assert sign_up().post("/me/identities", json=proof).is_success == (status == 201)


@pytest.mark.parametrize(
    "form",
    [
        {"aud": [AUDIENCE, "other"], "azp": AUDIENCE},
        {"aud": [AUDIENCE], "azp": "the-android-client"},
        {"header": {"typ": None}},
        {"typ": "ID"},
    ],
)
def test_a_token_that_is_for_signing_in_here_is_taken(issuer, sign_in, form):
    ok(sign_in(issuer.sign(**form)), 201)


class TestFirebase:
    def test_an_anonymous_user_is_a_guest_until_they_sign_in(
        self, nobody, backend, issuer, sign_in
    ):
        anonymous = issuer.sign(firebase=ANONYMOUS)
        assert refusal(sign_in(anonymous)) == (403, "forbidden")
        ok(backend.patch("/app", json={"allow_guests": True}))

        guest = nobody.signed_in(sign_in(anonymous))
        assert nobody.signed_in(sign_in(anonymous)).read("/me")["guest"]
        ok(sign_in(issuer.sign(firebase={"sign_in_provider": "google.com"})), 201)

        assert not guest.read("/me")["guest"]
        assert not nobody.signed_in(sign_in(anonymous)).read("/me")["guest"]

    def test_an_anonymous_account_makes_nobody_a_full_player(self, app, issuer, sign_up):
        guest, proof = sign_up(), {"id_token": issuer.sign(firebase=ANONYMOUS)}

        assert ok(guest.post("/me/identities", json=proof))["guest"]
        ok(guest.post("/me/identities", json={"id_token": issuer.sign("real")}))

        real = guest.read("/me/identities")["results"][0]["id"]
        assert refusal(guest.delete(f"/me/identities/{real}")) == (403, "forbidden")

    def test_one_subject_in_two_tenants_is_two_accounts(self, nobody, issuer, sign_in):
        ids = [
            nobody.signed_in(sign_in(issuer.sign(firebase={"tenant": tenant}))).id
            for tenant in ("a", "b", None, "a")
        ]

        assert (len(set(ids)), ids[0]) == (3, ids[3])

    def test_an_account_stored_without_its_tenant_keeps_its_player(self, nobody, issuer, sign_in):
        player = nobody.signed_in(sign_in(issuer.sign()))
        Identity.objects.update(is_anonymous=None)

        first, other, again = (
            nobody.signed_in(sign_in(issuer.sign(firebase={"tenant": tenant}))).id
            for tenant in "aba"
        )

        assert player.id == first == again != other

    def test_an_anonymous_user_stored_as_a_full_player_becomes_a_guest(
        self, nobody, issuer, sign_in
    ):
        player = nobody.signed_in(sign_in(issuer.sign()))
        Identity.objects.update(is_anonymous=None)

        me = nobody.signed_in(sign_in(issuer.sign(firebase=ANONYMOUS))).read("/me")

        assert (me["id"], me["guest"]) == (player.id, True)


class TestUnity:
    """Its tokens have four audiences and no `azp`."""

    PROJECT, OTHERS = "upid:ours", ["idd:ours", "envName:production", "envId:ours"]

    @pytest.fixture(autouse=True)
    def provider(self, backend, app, issuer):
        provider = issuer.provider | {"audience": self.PROJECT, "trusted_audiences": self.OTHERS}
        listed = ok(backend.patch("/app", json={"identity_providers": [provider] * 2}))
        assert listed["identity_providers"] == [provider]

    def test_a_token_may_have_the_audiences_that_its_provider_trusts(self, issuer, sign_in):
        ok(sign_in(issuer.sign(aud=[*self.OTHERS, self.PROJECT])), 201)

    @pytest.mark.parametrize(
        "claims",
        [
            {"aud": "envName:production"},
            {"aud": OTHERS},
            {"aud": ["idd:theirs", "envName:production", "envId:theirs", "upid:theirs"]},
            {"aud": [*OTHERS, PROJECT], "azp": "theirs"},
            {"aud": [PROJECT, ["nested"], "\ud800"]},
        ],
    )
    def test_trusted_audiences_let_no_other_token_in(self, issuer, sign_in, claims):
        assert refusal(sign_in(issuer.sign(**claims))) == FALSE

    def test_the_refusal_names_an_audience_that_is_not_trusted(self, issuer, sign_in):
        answer = sign_in(issuer.sign(aud=["idd:ours", "envName:staging", self.PROJECT]))

        assert refusal(answer) == FALSE
        assert "envName:staging" in answer.json()["detail"]

    def test_an_anonymous_player_is_a_guest_until_they_sign_in(
        self, nobody, backend, issuer, sign_in
    ):
        def sign(way):
            return issuer.sign(aud=[*self.OTHERS, self.PROJECT], sign_in_provider=way)

        assert refusal(sign_in(sign("anonymous"))) == (403, "forbidden")
        ok(backend.patch("/app", json={"allow_guests": True}))
        guest = nobody.signed_in(sign_in(sign("anonymous")))
        assert guest.read("/me")["guest"]

        ok(sign_in(sign("apple-game-center")), 201)

        assert not guest.read("/me")["guest"]

    def test_an_operator_adds_a_provider_and_the_others_keep_their_audiences(
        self, admin_client, backend
    ):
        page = operate(admin_client, App.objects.get(), "add_provider", confirmed=False)

        OpenForm(admin_client, page).send(
            issuer="https://id.example", audience="a", trusted_audiences="b, c"
        )

        listed = backend.query("{ app { identityProviders { trustedAudiences } } }")["app"]
        trusted = [provider["trustedAudiences"] for provider in listed["identityProviders"]]
        assert trusted == [self.OTHERS, ["b", "c"]]


@pytest.mark.parametrize(
    ("listed", "claims"),
    [
        ("https://appleid.apple.com", {"sub": "001234.0a1b2c.0815", "email_verified": "true"}),
        ("https://accounts.google.com", {"sub": "1076915035", "azp": "the-android-client"}),
        ("https://accounts.google.com", {"iss": "accounts.google.com"}),
        ("https://securetoken.google.com/my-project", {"auth_time": 1, "firebase": {}}),
    ],
)
def test_the_big_providers_forms_are_taken(backend, issuer, sign_in, listed, claims):
    providers = [{"issuer": listed, "audience": audience} for audience in ("web", AUDIENCE)]
    ok(backend.patch("/app", json={"identity_providers": providers}))
    local_keys = issuer_keys.get_issuer_keys(issuer.url, "")

    with mock.patch.object(id_tokens, "get_issuer_keys", return_value=local_keys) as asked:
        ok(sign_in(issuer.sign(**{"iss": listed} | claims)), 201)

    asked.assert_called_once_with(listed, "")


class TestKeys:
    def test_they_are_cached_and_bad_tokens_cause_one_more_fetch_at_most(self, issuer, sign_in):
        for number in range(10):
            ok(sign_in(issuer.sign()), 201)
            assert refusal(sign_in(issuer.sign(key="forged", kid=f"key-{number}"))) == FALSE

        assert len(issuer.requests) == 4

    def test_a_jwks_uri_stands_in_for_discovery_in_its_own_app_alone(
        self, backend, stranger, issuer, sign_in
    ):
        issuer.discovery = {}
        provider = issuer.provider | {"jwks_uri": f"{issuer.url}/keys"}
        changed = ok(backend.patch("/app", json={"identity_providers": [provider]}))
        other = ok(stranger.patch("/app", json={"identity_providers": [issuer.provider]}))["id"]

        ok(sign_in(issuer.sign()), 201)

        assert changed["identity_providers"] == [provider]
        assert refusal(sign_in(issuer.sign(), app=other)) == (503, "unavailable")

    @pytest.mark.parametrize("uris", [["file:///keys"], ["https://a.invalid", "https://b.invalid"]])
    def test_a_jwks_uri_that_cannot_be_used_is_refused(self, backend, issuer, uris):
        providers = [issuer.provider | {"jwks_uri": uri} for uri in uris]

        answer = backend.patch("/app", json={"identity_providers": providers})

        assert refusal(answer) == (400, "invalid_request")

    def test_a_rotation_is_followed(self, issuer, sign_in):
        ok(sign_in(issuer.sign()), 201)
        issuer.keys = ["second"]

        ok(sign_in(issuer.sign(key="second")), 201)
        assert refusal(sign_in(issuer.sign())) == FALSE

    def test_a_withdrawn_key_ends_within_the_hour(self, issuer, sign_in):
        ok(sign_in(issuer.sign()), 201)
        issuer.keys = ["second"]

        with later(minutes=61):
            assert refusal(sign_in(issuer.sign())) == FALSE

    def test_a_token_that_names_no_key_is_tried_with_each(self, issuer, sign_in):
        ok(sign_in(jwt.encode(issuer.write_claims(), get_key("ec"), "ES256")), 201)

    def test_they_outlast_a_short_outage_of_the_provider(self, issuer, sign_in):
        ok(sign_in(issuer.sign()), 201)
        issuer.status = 500

        with later(hours=2):
            ok(sign_in(issuer.sign()), 201)
        with later(hours=25):
            assert refusal(sign_in(issuer.sign())) == (503, "unavailable")

    @pytest.mark.parametrize(
        "change",
        [{"issuer": "other"}, {"jwks_uri": "file:///keys"}, {"jwks_uri": 1}, {"a": "a" * 300_000}],
    )
    def test_a_bad_discovery_document_is_a_503_and_is_not_fetched_again_at_once(
        self, issuer, sign_in, change
    ):
        issuer.discovery |= change

        assert {refusal(sign_in(issuer.sign())) for _ in range(3)} == {(503, "unavailable")}
        assert len(issuer.requests) == 1

    def test_a_private_address_is_not_called(self, backend, issuer, sign_in, settings):
        settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = False

        assert refusal(sign_in(issuer.sign())) == (503, "unavailable")
        assert issuer.requests == []
        listing = backend.patch("/app", json={"identity_providers": [issuer.provider]})
        assert refusal(listing) == (400, "invalid_request")
        assert IdentityProvider.objects.count() == 1


class TestLinking:
    def test_a_guest_finds_their_games_and_rating_from_a_second_device(
        self, nobody, backend, bob, sign_up, issuer, sign_in
    ):
        guest = sign_up()
        ok(backend.patch("/app", json={"guests_in_rated_games": True}))
        ok(bob.post(f"{backend.start_game(guest.id, 'bob', rated=True, turn_seconds=60)}/resign"))
        run_due_work()
        game, stats = guest.start_game(guest.id, "bot:easy"), f"/players/{guest.id}/stats"
        rating = guest.read(stats)["rating"]

        for _ in range(2):
            assert not ok(guest.post("/me/identities", json={"id_token": issuer.sign()}))["guest"]
        tablet = nobody.signed_in(sign_in(issuer.sign()))

        assert (tablet.id, tablet.read(game)["my_seat"]) == (guest.id, 0)
        assert tablet.read(stats)["rating"] == rating is not None

    def test_an_identity_belongs_to_one_player(self, sign_up, issuer, sign_in):
        ok(sign_in(issuer.sign()), 201)
        guest = sign_up()

        answer = guest.post("/me/identities", json={"id_token": issuer.sign()})

        assert refusal(answer) == (409, "identity_taken")
        assert guest.read("/me")["guest"]

    def test_a_backends_token_buys_nothing_lasting(self, nobody, backend, issuer, sign_in):
        player = nobody.signed_in(sign_in(issuer.sign()))
        short, proof = backend.with_token(player.id), {"id_token": issuer.sign("thief")}

        assert refusal(short.post("/me/identities", json=proof)) == (403, "forbidden")
        assert refusal(short.post("/me/token")) == (403, "forbidden")
        ok(player.post("/me/identities", json=proof))

    def test_a_player_unlinks_any_account_but_their_last(self, nobody, issuer, sign_in):
        player, other = (nobody.signed_in(sign_in(issuer.sign(name))) for name in ("own", "other"))
        ok(player.post("/me/identities", json={"id_token": issuer.sign("thief")}))
        thiefs, own = (row["id"] for row in player.read_all("/me/identities", limit=1))

        assert refusal(other.delete(f"/me/identities/{thiefs}")) == (404, "not_found")
        player.query("mutation($id: ID!) { unlinkIdentity(id: $id) }", id=thiefs)

        assert refusal(player.delete(f"/me/identities/{own}")) == (403, "forbidden")
        [left] = player.query("{ identities { edges { node { id issuer } } } }")["identities"][
            "edges"
        ]
        assert left["node"] == {"id": own, "issuer": issuer.url}
        assert nobody.signed_in(sign_in(issuer.sign("thief"))).id != player.id

    def test_identities_are_capped(self, sign_up, issuer, app):
        guest = sign_up()

        answers = [
            guest.post("/me/identities", json={"id_token": issuer.sign(f"s{n}")}) for n in range(11)
        ]

        assert [answer.status_code for answer in answers] == [200] * 10 + [409]


def test_only_first_sign_ins_count_as_sign_ups(issuer, sign_in, settings):
    settings.KINGDOM_SIGN_UPS_PER_HOUR = 1

    assert [sign_in(issuer.sign(s)).status_code for s in "aaba"] == [201, 201, 429, 201]


@needs_row_locks
@pytest.mark.django_db(transaction=True)
def test_two_first_sign_ins_at_once_make_one_player(app, issuer):
    row, both_found_nobody = App.objects.get(slug=app), Barrier(2, timeout=30)
    subject = id_tokens.verify(row, issuer.sign(), None)

    def sign_in(_):
        session = identities.sign_in(row, subject, None)
        connection.close()
        return session.player.id

    link, first_tries = identities._link, iter([True, True])

    def link_together(*arguments):
        if next(first_tries, False):
            both_found_nobody.wait()
        return link(*arguments)

    meeting = mock.patch.object(identities, "_link", link_together)
    with meeting, ThreadPoolExecutor() as threads:
        ids = set(threads.map(sign_in, range(2)))

    assert ids == {Player.objects.get().external_id}
