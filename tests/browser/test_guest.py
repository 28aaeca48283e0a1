"""A guest's account, over time and across tabs."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.play_page import PlayPage
from tests.support.client import ok, wait_for

KEY = "localStorage['kingdom.guest.demo']"


AGE_TOKENS = """
from datetime import timedelta
from django.db.models import F
from games.models import RefreshToken, Token
for model in (RefreshToken, Token):
    model.objects.update(expires_at=F("expires_at") - timedelta(days=30))
"""


def open_tab(player, url):
    tab = PlayPage(player.page.context.new_page())
    tab.page.goto(url)
    return tab


def test_a_guest_comes_back_to_their_game_after_30_days_in_any_tab(face_bob, installation, demo):
    ada = face_bob(tolerate="status of 401")
    before, url = ada.guest, ada.page.url
    installation.run("shell", "--no-imports", "--command", AGE_TOKENS)
    assert demo.using(before["token"]).get("/me").json()["code"] == "token_expired"

    later = PlayPage(ada.page.context.new_page())
    later.page.clock.set_fixed_time(time.time() + 30 * 24 * 60 * 60 - 5)
    later.page.goto(url)
    later.pick("K8")
    later.page.close()
    expect(ada.settlements).to_have_count(1)
    ada.pick("L8")

    assert demo.read(ada.game)["seats"][0]["settlements"] == ["K8", "L8"]
    assert ada.guest["player"] == before["player"]
    expect(ada.notice).to_be_empty()


@pytest.mark.parametrize("no_locks", ["", "delete Navigator.prototype.locks"])
def test_signing_up_in_two_tabs_loses_nobody(open_page, server, demo, no_locks):
    first = PlayPage(open_page())
    first.page.context.add_init_script(no_locks)
    first.page.goto(server.origin)
    second, before = open_tab(first, server.origin), len(demo.read_all("/players", limit=100))
    for tab, name in ((first, "One"), (second, "Two")):
        tab.page.locator(".welcome input").fill(name)
    held = []
    first.page.route("**/guests", lambda route: held.append(route))

    with first.page.expect_request("**/guests"):
        first.page.locator(".welcome button").click()
    second.page.locator(".welcome button").click()
    if no_locks:
        expect(second.page.get_by_role("heading", name="Hello, Two")).to_be_visible()
    held[0].continue_()

    name = "Two" if no_locks else "One"
    for tab in (first, second):
        expect(tab.page.get_by_role("heading", name=f"Hello, {name}")).to_be_visible()
    assert demo.using(first.guest["token"]).read("/me")["id"] == second.guest["player"]["id"]
    wait_for(lambda: len(demo.read_all("/players", limit=100)) == before + 1)


def test_a_guest_renames_and_then_deletes_themself(arrive, demo):
    ada = arrive(tolerate="status of 401")
    path, account = (
        f"/players/{ada.guest['player']['id']}",
        ada.page.get_by_role("link", name="Account"),
    )

    ada.press(account)
    ada.page.get_by_label("Your name").fill("Ada Lovelace")
    ada.press("Save")
    expect(ada.page.get_by_role("heading", name="Hello, Ada Lovelace")).to_be_visible()
    ada.press(account)
    ada.press("Delete my account")

    expect(ada.page.get_by_text("Build your kingdom")).to_be_visible()
    assert demo.get(path).status_code == 404


def test_a_guest_whose_token_is_revoked_is_asked_for_a_name_again(face_bob, demo):
    ada = face_bob(tolerate="status of 401")

    ok(demo.delete(f"/players/{ada.guest['player']['id']}/tokens"), 204)

    expect(ada.page.get_by_label("Your name")).to_be_visible()
    expect(ada.notice).to_contain_text("no longer valid")


def test_a_banned_guest_is_told_why_and_stays_who_they_are(face_bob, demo):
    ada = face_bob(tolerate="status of 403")
    before = ada.guest["player"]

    ok(demo.put(f"/players/{before['id']}/ban", json={"reason": "Cheating"}), 204)

    for _ in range(2):
        expect(ada.page.locator("main")).to_contain_text("You are banned. The reason is: Cheating")
        ada.page.reload()
    assert ada.guest["player"] == before
