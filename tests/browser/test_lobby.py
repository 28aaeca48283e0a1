"""The lobby, and what it leads to."""

import re

from playwright.sync_api import expect

from tests.support.client import ok, wait_for
from tests.support.work import from_now


def test_a_guest_with_too_many_games_is_told_so_and_can_give_some_up(arrive, demo):
    ada = arrive(tolerate="status of 409")
    for opponent in ("bob", "bob", "bob", None, None):
        demo.start_game(ada.guest["player"]["id"], opponent)
    ada.page.reload()

    ada.press("Start the game")
    expect(ada.notice).to_contain_text("You may have 5 unfinished games")

    ada.press(ada.button("Resign").first)
    ada.press(ada.button("Leave").first)
    ada.press(ada.page.get_by_role("link", name="Waiting for players"))
    expect(ada.table).to_be_visible()
    ada.press("Leave")
    expect(ada.page.locator(".games").first.locator(".due")).to_have_text(["Your turn"] * 2)


def test_an_invitation_appears_by_itself_and_can_be_declined_or_accepted(arrive, bob):
    ada = arrive()
    expect(ada.page.locator(".new-game")).to_be_visible()
    name = ada.guest["player"]["id"]

    declined = bob.start_game("bob", name)
    ada.press("Decline")
    expect(ada.button("Accept")).to_have_count(0)
    accepted = bob.start_game("bob", name)
    ada.press("Accept")

    assert (ada.game, bob.read(declined)["seats"][1]["status"]) == (accepted, "open")


def test_all_finished_games_can_be_reached(arrive, demo, bob):
    ada = arrive()
    for _ in range(7):
        game = demo.start_game(ada.guest["player"]["id"], "bob")
        ok(bob.post(f"{game}/resign"))
        wait_for(lambda game=game: bob.read(game)["result"])
    rows = ada.page.locator(".games li")
    expect(rows).to_have_count(5)

    ada.press("Show more")

    expect(rows).to_have_count(7)
    expect(ada.button("Show more")).to_have_count(0)


def test_two_guests_find_each_other(arrive, demo):
    ada, cy = arrive(), arrive("Cy")

    ada.press("Find an opponent")
    expect(ada.page.get_by_text("Looking for an opponent")).to_be_visible()
    cy.press("Find an opponent")

    assert ada.game == cy.game
    assert demo.read(ada.game)["rated"]


def test_the_daily_challenge_is_played_to_its_end_and_ranked(arrive, demo):
    wait_for(lambda: demo.read("/challenges")["results"])
    ada = arrive("Ada the Bold")

    ada.press("Play the challenge")
    ada.play_to_the_end()
    gold = demo.read(ada.game)["result"]["seats"][0]["gold"]

    assert (ada.button("Hint").count(), ada.button("Review the game").count()) == (0, 0)
    ada.press(ada.page.get_by_role("link", name="Leaderboard"))
    expect(ada.page.locator(".ranks [aria-current=true]")).to_contain_text("Ada the Bold")
    expect(ada.page.get_by_text(f"place 1, with {gold} gold")).to_be_visible()


def test_a_new_game_can_have_nomads_and_says_why_lords_pays_from_the_start(arrive, demo):
    ada = arrive()
    ada.page.get_by_label("Play with the expansion Nomads").check()
    assert demo.read(ada.start_game("easy"))["setup"]["expansions"] == ["nomads"]

    setup = {"goals": ["lords", "miners", "knights"]}
    ada.open_game(
        demo.start_game(ada.guest["player"]["id"], "bob", setup=setup, running_scores=True)
    )

    expect(ada.page.locator(".goals")).to_contain_text("all begin with 48 gold")


def test_cancel_takes_back_the_ticket_that_is_waiting_now(arrive, demo):
    ada = arrive()
    elsewhere = demo.acting_as(ada.guest["player"]["id"])
    ada.press(ada.page.locator(".matchmaking").get_by_role("button"))
    first = wait_for(lambda: elsewhere.read_all("/tickets"))[0]
    expect(ada.button("Cancel")).to_be_visible()
    elsewhere.delete(f"/tickets/{first['id']}").raise_for_status()
    ok(elsewhere.post("/tickets", json={"turn_seconds": 300, "bots_after_seconds": 60}), 201)
    with ada.page.expect_response(lambda response: "/tickets?" in response.url):
        ada.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(ada.button("Cancel")).not_to_have_attribute("data-key", f"cancel {first['id']}")

    ada.press("Cancel")

    wait_for(
        lambda: {ticket["status"] for ticket in elsewhere.read_all("/tickets")} == {"cancelled"}
    )


def test_later_contests_do_not_push_out_those_that_matter_now(arrive, demo):
    ada = arrive()
    cup = {"seats": 2, "rounds": 1, "turn_seconds": 600}
    own = ok(demo.post("/tournaments", json=cup | {"name": "Mine"}), 201)["id"]
    ok(demo.acting_as(ada.guest["player"]["id"]).post(f"/tournaments/{own}/join"))
    for day in range(1, 6):
        times = {"opens_at": from_now(days=day), "closes_at": from_now(days=day + 1)}
        ok(demo.post("/challenges", json={"bots": ["easy"]} | times), 201)
        ok(demo.post("/tournaments", json=cup | {"name": "Other"}), 201)

    ada.page.reload()

    expect(ada.page.locator(".tournaments", has_text="Mine")).to_be_visible()
    expect(ada.page.locator(".challenges", has_text="Daily challenge")).to_be_visible()


def test_a_game_that_starts_while_a_screen_loads_is_announced(arrive, demo):
    ada, held = arrive(), []
    ada.wait_until_listening()
    demo.start_game(ada.guest["player"]["id"], "bob", turn_seconds=600)
    expect(ada.notice.get_by_role("link")).to_be_visible()
    ada.page.route("**/me/blocks*", lambda route: held.append(route))
    with ada.page.expect_request("**/me/blocks*"):
        ada.page.get_by_role("link", name="Friends").click()

    game = demo.start_game(ada.guest["player"]["id"], "bob", turn_seconds=600)

    expect(ada.notice.get_by_role("link")).to_have_attribute("href", f"#{game}")
    held[0].continue_()
    expect(ada.page.locator(".code")).to_be_visible()


def test_a_match_is_opened_although_an_older_read_of_the_tickets_ends_late(arrive, demo):
    ok(demo.put("/ladders/rapid", json={"name": "Rapid", "seats": 2, "turn_seconds": 900}), 201)
    ada, rival, held = arrive(), demo.add_player("rapid-rival"), []
    enter = ada.page.locator(".ladders", has_text="Rapid").get_by_role("button")
    expect(enter).to_be_enabled()
    ada.page.route(re.compile(r"/tickets\?"), lambda route: held.append(route), times=1)
    ada.come_back()
    wait_for(lambda: ada.page.evaluate("1") and held)
    before_the_ticket = held[0].fetch()
    ada.press(enter)
    ticket = ok(rival.post("/tickets", json={"ladder": "rapid"}), 201)["id"]
    game = wait_for(lambda: rival.read(f"/tickets/{ticket}")["game"])

    held[0].fulfill(response=before_the_ticket)

    assert ada.game == f"/games/{game}"
    ok(demo.post("/ladders/rapid/cancel"))
