"""Watching others' games, and managing who can act for the player."""

from playwright.sync_api import expect

from tests.browser.play_page import PHONE
from tests.support.client import ok, refusal

AGE_TOKENS_AND_ADD_A_SESSION = """
from datetime import timedelta
from django.db.models import F
from games.models import Player, RefreshToken
player = Player.objects.get(external_id=%r)
player.tokens.update(created_at=F("created_at") - timedelta(hours=1))
expiry = player.refresh_tokens.get().expires_at
player.refresh_tokens.create(digest=RefreshToken.hash("other"), expires_at=expiry)
"""


def test_a_public_game_is_found_and_watched(arrive, demo, bob):
    demo.add_player("star")
    game = demo.start_game("bob", "star", visibility="public")
    ada = arrive(**PHONE)

    ada.follow("Watch a game")
    ada.follow("Bob, Star")
    expect(ada.headline).to_contain_text("You are watching")
    bob.finish_turn(game)

    expect(ada.settlements).to_have_count(3)
    assert ada.page.locator(".controls button").count() == 0
    assert ada.sees(*ada.page.locator("[data-town]").all())


def test_a_session_is_ended_and_a_token_is_made_and_revoked(arrive, demo, installation):
    ada = arrive(**PHONE)
    installation.run("shell", "--no-imports", "--command", AGE_TOKENS_AND_ADD_A_SESSION % ada.id)
    was_public = demo.read("/app")["public_api"]
    ok(demo.patch("/app", json={"public_api": True}))
    ada.follow("Account")

    ada.press("Sign out")
    expect(ada.page.locator(".sessions li")).to_contain_text(["Here"])
    assert len(demo.using(ada.guest["token"]).read_all("/me/sessions")) == 1

    ada.page.get_by_label("The program").fill("<b>Terminal</b>")
    ada.press("Make a token")
    client = demo.using(ada.page.get_by_label("Copy the token").input_value())
    assert client.read("/me")["scope"] == "read"
    expect(ada.page.locator(".tokens li")).to_contain_text(["<b>Terminal</b>"])
    assert ada.fits_the_screen()
    ada.press("Revoke")

    assert refusal(client.get("/me")) == (401, "unauthenticated")
    expect(ada.page.get_by_label("Copy the token")).to_have_count(0)
    ok(demo.patch("/app", json={"public_api": was_public}))
