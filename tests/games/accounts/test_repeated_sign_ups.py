"""A sign-up that is sent again with its `Idempotency-Key`."""

from uuid import uuid4

import pytest
from django.apps import apps
from django.core import serializers

from games.accounts import guests
from games.models import App, Player
from tests.support.client import ok, refusal
from tests.support.locks import needs_row_locks, race
from tests.support.work import later

KEY = "568eb3d3-ea75-4025-8e4b-2d045ae7c1b9"
SIGN_UP = """mutation($app: ID!, $key: String) {
    signUp(app: $app, name: "Gus", idempotencyKey: $key) { refreshToken }
}"""


def allow_guests(backend):
    return ok(backend.patch("/app", json={"allow_guests": True}))["id"]


@pytest.fixture
def app_id(backend):
    return allow_guests(backend)


@pytest.fixture
def send(nobody, app_id):
    def send_(key=KEY, **changes):
        body = {"app": app_id, "name": "Gus"} | changes
        return nobody.post("/guests", json=body, headers={"Idempotency-Key": key})

    return send_


def test_a_repeat_gets_the_same_guest_and_session(nobody, app_id, send):
    first = nobody.signed_in(send())
    with later(minutes=4):
        again = nobody.signed_in(send(f'"{KEY}"'))
        by_graphql = nobody.query(SIGN_UP, app=app_id, key=KEY)["signUp"]

        assert Player.objects.count() == 1
        assert first.session["refresh_token"] == again.session["refresh_token"]
        assert first.session["refresh_token"] == by_graphql["refreshToken"]
        for client in (first, again):
            ok(client.post("/me/token"), 201)


def test_repeats_use_up_no_sign_ups_and_pile_up_no_tokens(send, settings):
    settings.KINGDOM_SIGN_UPS_PER_HOUR = 1

    assert {send().status_code for _ in range(12)} == {201}

    assert Player.objects.get().tokens.count() == 10
    assert refusal(send(str(uuid4()))) == (429, "rate_limited")


def test_a_key_is_for_one_request_to_one_app(nobody, stranger, send):
    first = nobody.signed_in(send())

    assert refusal(send(name="Ida")) == (422, "idempotency_key_reused")
    assert nobody.signed_in(send(app=allow_guests(stranger))).id != first.id


@pytest.mark.parametrize("key", ["1", "sign-up-1767225600000", KEY[:31], f'"{KEY[:30]}"'])
def test_a_key_that_could_be_guessed_gives_no_session_away(nobody, send, key):
    assert nobody.signed_in(send(key)).id != nobody.signed_in(send(key)).id


def test_a_key_is_forgotten_after_five_minutes_however_often_it_was_sent(nobody, send):
    first = nobody.signed_in(send())
    with later(minutes=4):
        ok(send(), 201)

    with later(minutes=6):
        second, again = nobody.signed_in(send()), nobody.signed_in(send())

    assert first.id != second.id == again.id
    assert nobody.signed_in(nobody.refresh(first.session)).id == first.id


@pytest.mark.parametrize("path", ["/me/token", "/me/sessions", "/me"])
def test_a_repeat_brings_no_ended_session_back(nobody, send, path):
    first = nobody.signed_in(send())
    ok(first.delete(path), 204)

    assert nobody.signed_in(send()).id != first.id
    assert refusal(nobody.refresh(first.session)) == (401, "unauthenticated")


def test_neither_the_key_nor_a_secret_is_stored(send):
    session = ok(send(), 201)

    models = apps.get_app_config("games").get_models()
    stored = serializers.serialize("json", [row for kind in models for row in kind.objects.all()])
    for secret in (KEY, session["token"], session["refresh_token"]):
        assert secret[-12:] not in stored


@needs_row_locks
@pytest.mark.django_db(transaction=True)
def test_a_repeat_that_overtakes_the_first_answer_makes_no_second_guest(app_id, send):
    app, repeats = App.objects.get(), []

    first = race(lambda: guests.sign_up(app, "Gus", KEY), lambda: repeats.append(send()))

    assert ok(repeats[0], 201)["refresh_token"] == first.refresh_token
    assert Player.objects.count() == 1
