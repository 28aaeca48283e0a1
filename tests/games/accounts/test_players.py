from datetime import datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from games.accounts.apps import revoke_key
from games.models import ApiKey, Token
from tests.support.client import NEW_DETAILS, ok, refusal


def test_put_creates_a_player_and_then_replaces_it(backend):
    path = "/players/auth0|a.b:c_d-1"

    assert ok(backend.put(path, json={"name": "Ada"}), 201) == {
        "id": "auth0|a.b:c_d-1",
        "name": "Ada",
        "birth_date": None,
        "guest": False,
        "banned": False,
        **NEW_DETAILS,
    }
    assert ok(backend.put(f"{path}/", json={"name": "<b>Åda</b> 👑"}))["name"] == "<b>Åda</b> 👑"
    assert backend.read(path)["name"] == "<b>Åda</b> 👑"


@pytest.mark.parametrize("player_id", ["-ada", "a b", "ä", "a%00", "ada%0A", "a" * 129])
def test_a_malformed_id_is_refused(backend, player_id):
    response = backend.put(f"/players/{player_id}", json={"name": "Ada"})

    assert refusal(response) == (400, "invalid_request")


def test_an_email_address_is_refused_with_that_reason(backend):
    response = backend.put("/players/ada@example.com", json={"name": "Ada"})

    assert "e-mail" in response.json()["detail"]


def test_each_app_has_its_own_players(backend, stranger, ada):
    assert refusal(stranger.get("/players/ada")) == (404, "not_found")
    assert refusal(stranger.acting_as("ada").get("/me")) == (404, "not_found")
    assert refusal(stranger.post("/players/ada/tokens")) == (404, "not_found")
    ok(stranger.put("/players/ada", json={"name": "Another"}), 201)
    assert ada.read("/me")["name"] == "Ada"


def test_a_token_is_its_player_and_nothing_more(backend, ada, bob):
    token = backend.with_token("ada")

    assert token.read("/me") == ada.read("/me")
    assert refusal(token.acting_as("bob").get("/me")) == (403, "forbidden")
    assert refusal(token.post("/players/ada/tokens")) == (403, "forbidden")
    assert refusal(token.delete("/players/bob/tokens")) == (403, "forbidden")
    assert refusal(token.put("/players/bob", json={"name": "Oaf"})) == (403, "forbidden")


def test_an_empty_player_header_does_not_become_the_app(backend):
    assert refusal(backend.acting_as("").get("/me")) == (400, "invalid_request")


def test_a_read_token_sees_its_card_but_cannot_play(backend, game):
    reader = backend.with_token("ada", scope="read")

    assert reader.read(game)["my_seat"] == 0
    assert reader.read(game)["legal"] == []
    assert refusal(reader.play(game, "E4")) == (403, "forbidden")
    assert refusal(reader.play(game, "E4", preview=True)) == (403, "forbidden")
    assert refusal(reader.create_game("ada", "bot:easy")) == (403, "forbidden")


def test_a_token_lasts_a_day_by_default(backend, ada):
    issued = ok(backend.post("/players/ada/tokens"), 201)
    expires_at = datetime.fromisoformat(issued["expires_at"])
    token = backend.using(issued["token"])

    assert timedelta(hours=23.9) < expires_at - timezone.now() <= timedelta(hours=24)
    with time_machine.travel(expires_at - timedelta(seconds=30)):
        assert token.read("/me")["id"] == "ada"
    with time_machine.travel(expires_at):
        assert refusal(token.get("/me")) == (401, "token_expired")


def test_revoking_works_at_once(backend, ada):
    first, second = backend.with_token("ada"), backend.with_token("ada")

    ok(first.delete("/me/token"), 204)
    assert refusal(first.get("/me")) == (401, "unauthenticated")
    assert second.read("/me")["id"] == "ada"

    ok(backend.delete("/players/ada/tokens"), 204)
    assert refusal(second.get("/me")) == (401, "unauthenticated")

    revoke_key(ApiKey.objects.get())
    assert refusal(backend.get("/me")) == (401, "unauthenticated")


@pytest.mark.parametrize(
    "header", [None, "", "Bearer", "Basic YTpi", "Bearer kd_app_0", b"Bearer \xff"]
)
def test_a_missing_or_unknown_credential_is_a_401(nobody, header):
    response = nobody.get("/games", headers={} if header is None else {"Authorization": header})

    assert refusal(response) == (401, "unauthenticated")
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_secrets_tell_their_kind_and_only_hashes_are_stored(backend, ada):
    key = backend.headers["Authorization"].split()[1]
    response = backend.post("/players/ada/tokens")
    token = response.json()["token"]
    stored = repr([*ApiKey.objects.values(), *Token.objects.values()])

    assert (key[:7], token[:10]) == ("kd_app_", "kd_player_")
    assert key[-20:] not in stored
    assert token[-20:] not in stored
    assert "no-store" in response.headers["Cache-Control"]
