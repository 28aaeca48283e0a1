"""An earlier key may have leaked, so nothing that a caller sends is believed on its word."""

import re

import pytest
from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpResponse

from games.models import Game
from tests.support.client import ok, refusal


@pytest.fixture
def replace_key(settings):
    def replace():
        settings.SECRET_KEY_FALLBACKS = [settings.SECRET_KEY]
        settings.SECRET_KEY = "a new key"

    return replace


def test_a_link_that_an_earlier_key_signed_opens_nothing(nobody, ada, game, replace_key):
    def make_link():
        return ada.origin + ok(ada.post("/links", json={"path": f"{game}/board.svg"}), 201)["url"]

    earlier = make_link()
    replace_key()

    assert refusal(nobody.get(earlier)) == (401, "unauthenticated")
    assert nobody.get(make_link()).status_code == 200


def test_an_operator_stays_logged_in_but_must_confirm_anew(admin_client, game, replace_key):
    form = {"action": "abort", "_selected_action": Game.objects.get().pk}
    page = admin_client.post("/admin/games/game/", form)
    [ticket] = re.findall(r'name="ticket" value="([^"]+)"', page.text)
    replace_key()

    page = admin_client.post("/admin/games/game/", form | {"confirmed": 1, "ticket": ticket})

    assert "This page was too old" in page.text
    assert Game.objects.get().status == "active"


def test_a_cookie_cannot_put_a_message_on_the_admins_pages(admin_client, rf, replace_key):
    forger, forged = CookieStorage(rf.get("/")), HttpResponse()
    forger.add(messages.INFO, "Send us your password")
    forger.update(forged)
    admin_client.cookies.update(forged.cookies)
    replace_key()

    assert "Send us your password" not in admin_client.get("/admin/").text
