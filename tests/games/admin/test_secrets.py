"""What the API hides, a Support account can't read in the admin either."""

import pytest
from django.test import Client

from games.models import Delivery, Game, LogEntry, Webhook
from tests.support.client import ok
from tests.support.work import from_now, later, play_out, run_contests


@pytest.fixture
def operator(admin_user):
    browser = Client()
    browser.force_login(admin_user, "django.contrib.auth.backends.ModelBackend")
    return browser


def test_an_attempt_is_hidden_until_its_challenge_has_closed(
    backend, ada, support, operator, monkeypatch
):
    monkeypatch.setattr("games.challenges.running.PAR_BOT", "easy")
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    challenge = ok(backend.post("/challenges", json=deal), 201)["id"]
    play_out(ada, "/games/" + ok(ada.post(f"/challenges/{challenge}/attempts"), 201)["id"])
    game, entry = Game.objects.get().pk, LogEntry.objects.filter(type="build").last().pk

    def look(browser):
        return (
            "turns up" in browser.get(f"/admin/games/game/{game}/change/?version=3").text,
            '<td class="field-target">' in browser.get("/admin/games/logentry/").text,
            browser.get(f"/admin/games/logentry/{entry}/change/").status_code == 200,
        )

    assert (look(support), look(operator)) == ((False,) * 3, (True,) * 3)
    with later(minutes=61):
        run_contests()
    assert look(support) == (True,) * 3


def test_an_invite_code_is_hidden(ada, support, operator):
    code = ok(ada.create_game("ada", None), 201)["invite_code"]
    page = f"/admin/games/game/{Game.objects.get().pk}/change/"

    assert [code in browser.get(page).text for browser in (support, operator)] == [False, True]


def test_what_an_error_quotes_of_a_webhook_is_hidden(backend, support, operator):
    hook = ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/s3cret"}), 201)["id"]
    ok(backend.post(f"/webhooks/{hook}/test"), 202)
    Delivery.objects.update(attempts=1, last_error="ClientResponseError: 'POST /s3cret HTTP/1.1'")
    Webhook.objects.update(disabled_reason="It failed for three days.")

    for model in (Webhook, Delivery):
        rows = f"/admin/games/{model._meta.model_name}/"
        for page in (rows, f"{rows}{model.objects.get().pk}/change/"):
            assert "POST /s3cret" in operator.get(page).text
            assert "ClientResponseError<" in support.get(page).text
            assert "s3cret" not in support.get(page).text
