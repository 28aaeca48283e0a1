"""Other players: friends, blocks, reports, names, contests and notifications."""

import uuid

from playwright.sync_api import expect

from tests.browser.play_page import PHONE
from tests.support.client import get_id, ok, wait_for
from tests.support.work import from_now


def test_two_guests_become_friends_by_code_and_start_a_game_with_a_bank(arrive, demo):
    ada, cy = arrive(**PHONE), arrive("Cy")
    for player in (ada, cy):
        player.follow("Friends")
    ada.page.get_by_label("A friend's code").fill(cy.page.locator(".code code").inner_text())
    ada.press("Add as a friend")
    cy.press("Accept")
    expect(ada.page.locator(".friends li")).to_have_text("CyRemove")
    assert ada.fits_the_screen()

    ada.follow("My games")
    ada.page.get_by_label("Time").select_option(label="1 day a turn, and 3 days in reserve")
    game = demo.read(ada.start_game(f"player {cy.guest['player']['id']}"))

    assert (game["bank_seconds"], game["seats"][1]["status"]) == (3 * 86_400, "invited")


def test_an_opponent_can_be_reported_blocked_and_unblocked(face_bob, demo):
    ada = face_bob()
    game = ada.game
    ada.follow("block or report")
    ada.page.get_by_label("Reason").select_option("stalling")
    ada.press("Send the report")
    ada.press("Block")

    report = demo.read("/reports")["results"][0]
    assert (report["player"]["id"], report["game"]) == ("bob", get_id(game))
    ada.follow("Friends")
    expect(ada.page.locator(".blocks")).to_contain_text("Bob")
    ada.press("Unblock")
    expect(ada.page.locator(".blocks")).to_have_count(0)


def test_a_new_name_arrives_and_keeps_its_direction_and_its_emoji_to_itself(face_bob, demo):
    ada, family = face_bob(), "👨‍👩‍👧"
    ada.finish_turn()
    for name, shown in (
        ("שם 1", "\u2068שם 1\u2069"),
        ("b" * 28 + family * 3, f"b{family}\u2069…"),
    ):
        ok(demo.put("/players/bob", json={"name": name}))
        ada.come_back()

        expect(ada.headline).to_contain_text(f"{shown} is playing")


def test_a_game_that_starts_elsewhere_is_announced(arrive, demo):
    ada = arrive()
    ada.follow("Account")
    ada.wait_until_listening()
    game = demo.start_game(ada.id, "bob")

    ada.follow("One of your games has started")

    assert ada.game == game


def test_a_search_says_that_it_waits_for_a_running_match(arrive, demo, server):
    ada = arrive()
    backend_as_ada = demo.acting_as(ada.id)
    # Ada leaves the page until the match is made. If the page saw her ticket while it was
    # waiting, it would open the game, and she would no longer be in the lobby.
    ada.page.goto("about:blank")
    ok(backend_as_ada.post("/tickets", json={"turn_seconds": 200, "bots_after_seconds": 0}), 201)
    wait_for(lambda: backend_as_ada.read("/tickets")["results"][0]["game"])
    ada.page.goto(server.origin)

    ada.press("Find an opponent")

    expect(ada.search).to_contain_text("when your running match has ended")
    ada.press("Cancel")


def test_a_search_does_not_say_that_it_waits_for_a_game_that_was_not_matched(arrive, demo):
    ada = arrive()
    demo.start_game(ada.id, "bob", turn_seconds=200)

    ada.press("Find an opponent")

    expect(ada.search).to_contain_text("Looking for an opponent")
    ada.press("Cancel")


def test_a_ladder_is_entered_and_a_game_that_did_not_count_says_why(arrive, demo, bob):
    ok(demo.put("/ladders/blitz", json={"name": "Blitz", "seats": 2, "turn_seconds": 900}), 201)
    ada = arrive()
    ok(bob.post("/tickets", json={"ladder": "blitz"}), 201)
    ada.press(ada.page.locator(".ladders", has_text="Blitz").get_by_role("button"))
    assert demo.read(ada.game)["ladder"] == "blitz"

    ok(bob.post(f"{ada.game}/resign"))

    expect(ada.page.locator(".desk")).to_contain_text("a player had fewer than two turns")
    expect(ada.page.locator(".desk")).to_contain_text("A rematch is not rated")
    ok(demo.post("/ladders/blitz/cancel"))


def test_a_tournament_is_entered_and_its_long_table_can_be_read_to_the_end(arrive, demo):
    cup = {"name": "Big Cup", "seats": 2, "rounds": 1, "turn_seconds": 600}
    path = f"/tournaments/{ok(demo.post('/tournaments', json=cup), 201)['id']}"
    for _ in range(24):
        ok(demo.add_player(uuid.uuid4().hex).post(f"{path}/join"))
    ada = arrive(**PHONE)
    panel = ada.page.locator(".tournaments", has_text="Big Cup")
    ada.press(panel.get_by_role("button", name="Enter the tournament"))
    ada.press(panel.get_by_role("link", name="Leaderboard"))

    expect(ada.page.locator(".ranks tr")).to_have_count(21)
    ada.press("Show more")

    expect(ada.page.locator(".ranks [aria-current=true]")).to_contain_text("Ada")
    assert (ada.page.locator(".ranks tr").count(), ada.fits_the_screen()) == (26, True)
    ok(demo.post(f"{path}/cancel"))


def test_the_lobby_drops_a_challenge_that_has_ended_without_a_reload(arrive, demo):
    ada = arrive()
    ada.page.clock.install()
    deal = {"name": "Last Night", "bots": ["easy"], "closes_at": from_now(hours=1)}
    path = f"/challenges/{ok(demo.post('/challenges', json=deal), 201)['id']}"
    ada.wait_until_listening()
    with ada.page.expect_response("**/events/stream*"):
        ada.page.reload()
    expect(ada.page.get_by_text("Last Night")).to_be_visible()
    ok(demo.post(f"{path}/cancel"))

    ada.page.clock.run_for(31_000)

    expect(ada.page.get_by_text("Last Night")).to_have_count(0)
