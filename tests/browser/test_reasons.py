"""Every ending and every wait has a reason."""

import re
import uuid

from playwright.sync_api import expect

from tests.browser.play_page import PHONE
from tests.support.client import get_id, ok, wait_for
from tests.support.work import from_now


def add_rival(demo):
    name = uuid.uuid4().hex
    ok(demo.put(f"/players/{name}", json={"name": "Rival"}), 201)
    return name, demo.acting_as(name)


def test_a_tables_link_and_its_ending_say_what_became_of_it(arrive, demo, bob):
    ada = arrive(tolerate="status of 409")
    own, (rival_id, rival) = demo.acting_as(ada.id), add_rival(demo)
    ours, theirs, closed = (bob.read(bob.start_game("bob", None)) for _ in range(3))
    ok(own.post(f"/invites/{ours['invite_code']}/join"))
    ok(rival.post(f"/invites/{theirs['invite_code']}/join"))
    ok(bob.post(f"/games/{closed['id']}/leave"))

    for table, told in ((theirs, "This table is full"), (closed, "This table was closed")):
        ada.visit(f"/invites/{table['invite_code']}")
        expect(ada.main).to_contain_text(told)
    ada.visit(f"/invites/{ours['invite_code']}")
    assert ada.game == f"/games/{ours['id']}"

    ok(bob.post(f"{ada.game}/resign"))
    ada.press(ada.page.locator("[data-key=rematch]"))
    expect(ada.headline).to_contain_text("Waiting for players")
    ok(bob.post(f"{ada.game}/leave"))
    expect(ada.headline).to_contain_text("declined the rematch")

    first, second = (own.start_game(ada.id, rival_id) for _ in range(2))
    ada.open_game(first)
    expect(ada.page.locator(".seats")).to_contain_text("Rival")
    for table, place in ((first, ada.note), (second, ada.notice)):
        ok(rival.post(f"{table}/leave"))
        expect(place).to_contain_text("Rival has declined the invitation")


def test_a_challenge_says_why_it_and_its_game_have_ended(arrive, demo):
    ada, deal = arrive(), {"bots": ["easy"], "closes_at": from_now(hours=1)}
    path = f"/challenges/{ok(demo.post('/challenges', json=deal), 201)['id']}"
    ada.visit(path)
    ada.press(ada.page.locator(".contest button"))
    expect(ada.table).to_be_visible()

    ok(demo.post(f"{path}/cancel"))

    expect(ada.headline).to_contain_text("The challenge ended before this game did")
    ada.follow("Leaderboard")
    expect(ada.main).to_contain_text("Its organiser has cancelled it")


def test_a_tournament_leads_to_the_game_and_explains_its_standings(arrive, demo):
    ada, cup = arrive(**PHONE), {"name": "Odd Cup", "seats": 2, "rounds": 4, "turn_seconds": 600}
    own = demo.acting_as(ada.id)
    path = f"/tournaments/{ok(demo.post('/tournaments', json=cup), 201)['id']}"
    for player in (own, add_rival(demo)[1], add_rival(demo)[1]):
        ok(player.post(f"{path}/join"))
    ok(demo.post(f"{path}/start"))
    ada.visit(path)
    contest, had_game = ada.page.locator(".contest"), []

    for number in (1, 2, 3):
        [game] = wait_for(lambda: demo.read_all("/games", tournament=get_id(path), status="active"))
        players = [seat["player"]["id"] for seat in game["seats"]]
        ada.come_back()
        expect(contest).to_contain_text(f"Round {number} of 4")
        had_game.append(ada.id in players)
        if had_game[-1]:
            link = contest.get_by_role("link", name="Go to your game")
            expect(link).to_have_attribute("href", f"#/games/{game['id']}")
        else:
            expect(contest).to_contain_text("You have a bye")
        if number < 3:
            ok(demo.acting_as(players[0]).post(f"/games/{game['id']}/resign"))
    assert sorted(had_game) == [False, True, True]
    expect(contest).to_contain_text(re.compile(r"You are in place \d"))
    expect(ada.page.locator(".ranks")).to_contain_text(re.compile(r"1 bye.*A tie is broken"))
    assert ada.fits_the_screen()

    ok(own.post(f"{path}/leave"))
    ada.visit("/")
    panel = ada.page.locator(".tournaments", has_text="Odd Cup")
    expect(panel).to_contain_text("You are out of this tournament")
    ok(demo.post(f"{path}/cancel"))


def test_a_ladders_game_tells_the_two_ratings_apart(arrive, demo):
    ok(demo.put("/ladders/two", json={"name": "Two", "seats": 2, "turn_seconds": 900}), 201)
    ada, (first_id, first), (_, second) = arrive(**PHONE), add_rival(demo), add_rival(demo)
    own = demo.acting_as(ada.id)

    def win(game, rival):
        for _ in range(4):
            (own if own.read(game)["legal"] else rival).finish_turn(game)
        ok(rival.post(f"{game}/resign"))
        wait_for(lambda: own.read(game)["result"])

    win(demo.start_game(ada.id, first_id, rated=True, turn_seconds=900), first)
    ok(second.post("/tickets", json={"ladder": "two"}), 201)
    ada.visit("/ladders/two")
    ada.press(ada.page.locator(".contest button"))
    win(ada.game, second)

    last = own.read_all(f"/players/{ada.id}/ratings")[0]
    expect(ada.page.locator(".desk .due")).to_have_text(
        [
            f"Your rating in Two: +{last['ladder_change']}",
            f"Your overall rating: +{last['change']}, to {last['rating']}",
        ]
    )
    ada.follow("My games")
    expect(ada.main).to_contain_text(f"Your overall rating is {last['rating']}")
    ada.follow("Overall ratings")
    expect(ada.page.locator(".ranks [aria-current=true]")).to_contain_text(str(last["rating"]))
    ok(demo.post("/ladders/two/cancel"))


def test_a_search_says_how_long_it_is_held_back_and_why_it_has_ended(arrive, demo):
    ok(demo.put("/ladders/held", json={"name": "Held", "seats": 2, "turn_seconds": 900}), 201)
    ada, changes = arrive(**PHONE), {"held_until": from_now(seconds=59)}

    def change_tickets(route):
        page = route.fetch().json()
        route.fulfill(json=page | {"results": [ticket | changes for ticket in page["results"]]})

    ada.page.route(re.compile(r"/tickets\?"), change_tickets)
    ada.press(ada.page.locator(".ladders", has_text="Held").get_by_role("button"))
    expect(ada.page.locator("body")).to_contain_text(re.compile(r"search starts in \d+ seconds"))

    ok(demo.post("/ladders/held/cancel"))
    ada.come_back()
    expect(ada.search).to_contain_text("The season was cancelled")

    changes |= {"status": "expired"}
    ada.page.reload()
    expect(ada.search).to_contain_text("Nobody was found within 1 day")
    ada.page.unroute_all(behavior="wait")
    ada.press("Dismiss")
    expect(ada.search).to_be_empty()


def test_the_countdown_shows_when_the_reserve_begins_to_drain(arrive, demo):
    ada = arrive(**PHONE)

    ada.open_game(demo.start_game(ada.id, "bob", turn_seconds=5, bank_seconds=600))

    expect(ada.page.get_by_role("timer")).to_have_text(re.compile(r"9:\d\dreserve"))


def test_a_players_page_knows_how_the_two_stand_and_errors_name_their_cause(arrive, demo):
    ada, (rival_id, rival) = arrive(tolerate="status of 40[0349]"), add_rival(demo)
    ada.wait_until_listening()
    ok(rival.post("/me/friends", json={"player": ada.id}), 201)
    expect(ada.notice).to_contain_text("Rival wants to be your friend")
    ada.press(ada.page.locator(".requests").get_by_role("button", name="Accept"))

    ada.ask_for_game(f"player {rival_id}", f"player {rival_id}")
    expect(ada.notice).to_contain_text("the same friend for two seats")
    ada.visit(f"/players/{rival_id}")
    buttons = ada.page.locator(".befriend button, .block button")
    expect(buttons).to_have_text(["Remove", "Block"])
    ada.press("Block")
    expect(buttons).to_have_text(["Unblock"])

    ada.visit("/friends")
    for code, cause in (
        (ada.page.locator(".code code").inner_text(), "your own code"),
        ("ZZZZ", "No player has this code"),
        (rival.read("/me")["friend_code"], "not available to you"),
    ):
        ada.page.get_by_label("A friend's code").fill(code)
        ada.press("Add as a friend")
        expect(ada.notice).to_contain_text(cause)
    ada.visit("/account")
    ada.page.get_by_label("Your name").fill("\u200b")
    ada.press("Save")
    expect(ada.notice).to_contain_text("at least one visible character")


def test_a_player_on_another_screen_is_told_that_they_are_out_and_why(arrive, demo):
    ada, cup = arrive(), {"name": "Short Cup", "seats": 2, "rounds": 3, "turn_seconds": 600}
    own, (_, rival) = demo.acting_as(ada.id), add_rival(demo)
    path = f"/tournaments/{ok(demo.post('/tournaments', json=cup), 201)['id']}"
    for player in (own, rival):
        ok(player.post(f"{path}/join"))
    ada.wait_until_listening()
    ok(demo.post(f"{path}/start"))
    expect(ada.notice).to_contain_text("has started")

    ok(own.post(f"{path}/leave"))

    expect(ada.notice).to_contain_text(re.compile("by resignation.*You are out of this tournament"))
    expect(ada.page.locator(".games .state")).to_contain_text("Resigned")
    wait_for(lambda: demo.read(path)["status"] == "finished")
    ada.visit(path)
    expect(ada.page.locator(".contest")).to_contain_text("fewer than two players were left")
