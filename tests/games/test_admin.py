import pytest
from django.urls import reverse

from games.models import ApiKey, App, Game, LogEntry, Player, Seat, Token
from tests.support.client import refusal


@pytest.mark.parametrize("model", [App, ApiKey, Player, Token, Game, Seat, LogEntry])
def test_each_model_can_be_read_and_shows_no_secret(admin_client, backend, game, model):
    backend.with_token("ada")
    name = f"admin:games_{model._meta.model_name}"
    secrets = [
        bytes(Game.objects.get().seed).hex(),
        "desert",
        ApiKey.objects.get().digest,
        Token.objects.get().digest,
    ]

    for url in (
        reverse(f"{name}_changelist"),
        reverse(f"{name}_change", args=[model.objects.first().pk]),
    ):
        response = admin_client.get(url)

        assert response.status_code == 200
        assert not any(secret in response.text for secret in secrets)


def test_the_log_cannot_be_edited_there(admin_client, game):
    pk = LogEntry.objects.first().pk

    for view, args in (("add", []), ("change", [pk]), ("delete", [pk])):
        assert (
            admin_client.post(reverse(f"admin:games_logentry_{view}", args=args)).status_code == 403
        )


def test_an_operator_can_revoke_a_key(admin_client, backend):
    form = {"action": "revoke", "_selected_action": ApiKey.objects.get().pk}

    admin_client.post(reverse("admin:games_apikey_changelist"), form)

    assert refusal(backend.get("/me")) == (401, "unauthenticated")
