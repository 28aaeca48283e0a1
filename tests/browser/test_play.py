"""The play page, played as a guest would."""

import re

from playwright.sync_api import expect

from tests.browser.play_page import PHONE, SCRIPT, list_settlements
from tests.support.client import ok

NOMAD_TILES = {
    "N4": "treasure",
    "C6": "outpost",
    "H6": "resettlement",
    "F8": "sword",
    "E14": "donation_water",
    "Q18": "outpost",
}
# Every tile and card is scripted, since which tiles get used depends on all of them.
NOMADS_DEAL = {
    "expansions": ["nomads"],
    "sections": [{"name": name} for name in ("quarry", "caravan", "village", "garden")],
    "nomads": [{"hex": hex_, "tile": tile} for hex_, tile in NOMAD_TILES.items()],
    "cards": ["canyon", "forest"] * 3 + ["grass", "desert", "flower", "canyon", "forest"] * 10,
}


def test_a_whole_game_ends_in_a_score_sheet_whose_lines_light_their_hexes(arrive, demo):
    ada = arrive(**PHONE)
    game = ada.start_game("easy")
    expect(ada.headline).to_contain_text("Your turn")
    assert ada.fits_the_screen()

    ada.play_to_the_end()

    view = demo.read(game)
    assert view["end_reason"] == "completed"
    assert ada.list_hexes(ada.settlements) == list_settlements(view)
    assert ada.fits_the_screen()
    ranked = sorted(view["result"]["seats"], key=lambda score: score["rank"])
    expect(ada.page.locator(".total .gold")).to_have_text([f"{s['gold']} gold" for s in ranked])
    lines = [line for score in ranked for line in score["lines"]]
    for line, button in zip(lines, ada.page.locator(".lines button").all(), strict=True):
        expect(button).to_have_text(f"{line['goal'].title()}{line['gold']}")
        ada.press(button)
        assert ada.list_hexes(ada.page.locator(".scored")) == sorted(line["hexes"])

    ada.press("Review the game")
    expect(ada.page.locator(".chart .line")).to_have_count(2)
    review = demo.read(f"{game}/review")
    [worst] = [
        t for t in review["turns"] if t["number"] == review["seats"][0]["costliest_turns"][0]
    ]
    ada.press(f"Turn {worst['number']} cost")
    assert ada.list_hexes(ada.settlements) == list_settlements(
        demo.read(game, version=worst["version"])
    )
    assert ada.list_hexes(ada.page.locator(".advised")) == sorted(
        a["to"] for a in worst["preferred"] if a["to"]
    )

    ada.press("Dismiss")
    ada.press(ada.page.locator("[data-key=rematch]"))
    expect(ada.table).to_have_attribute("data-status", "active")
    assert demo.read(ada.game)["rematch_of"] == view["id"]


def test_the_legal_hexes_are_lit_and_a_build_can_be_undone(face_bob, demo):
    ada = face_bob()
    legal = demo.acting_as(ada.guest["player"]["id"]).read(ada.game)["legal"]
    assert ada.list_hexes(ada.lit) == sorted(legal[0]["to"])
    expect(ada.page.locator(".goals")).to_contain_text("2 gold for each of your settlements in")
    expect(ada.button("Undo")).to_be_disabled()
    expect(ada.button("End turn")).to_be_disabled()

    ada.pick("K8")
    assert ada.list_hexes(ada.lit) == ["J8", "K9", "L8", "L9"]
    expect(ada.button("Paddock next turn")).to_be_disabled()

    ada.press("Undo")
    expect(ada.settlements).to_have_count(0)
    expect(ada.button("Paddock")).to_have_count(0)


def test_a_building_tile_builds_once_a_turn(face_bob, bob):
    ada = face_bob()
    ada.pick("M15")
    ada.finish_turn()
    bob.finish_turn(ada.game)

    ada.press("Farm")
    ada.pick()

    expect(ada.button("Farm used")).to_be_disabled()
    expect(ada.headline).to_contain_text("build 3 settlements")
    assert bob.read_all(f"{ada.game}/log")[-1]["tile"] == "farm"


def test_a_moving_tile_takes_a_settlement_and_then_a_hex(face_bob, bob):
    ada = face_bob(**PHONE)
    for hex_ in ("K8", "L8", "K9"):
        ada.pick(hex_)
    ada.press("End turn")
    bob.finish_turn(ada.game)

    ada.press("Paddock")
    assert ada.list_hexes(ada.lit) == ["K8", "K9", "L8"]
    ada.pick("L8")
    ada.page.wait_for_timeout(600)  # Any sooner, it would be a double tap.
    ada.pick("L8")  # This puts it back.
    ada.pick("K9")
    ada.pick("I9")

    assert bob.read(ada.game)["seats"][0]["settlements"] == ["K8", "L8", "I9"]
    assert ada.list_hexes(ada.settlements) == list_settlements(bob.read(ada.game))


def test_a_turn_can_be_played_with_the_keyboard(face_bob):
    ada = face_bob()
    ada.button("Deutsch").focus()

    for key in ("Tab", "ArrowRight", "Enter", "ArrowDown", "Space", "Enter"):
        ada.page.keyboard.press(key)
        ada.settle()
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):  # Zoom, undo, hint, end turn.
        ada.page.keyboard.press(key)

    expect(ada.headline).to_contain_text("Bob is playing")
    assert "F4" in ada.list_hexes(ada.settlements)


def test_a_hint_can_be_followed_by_hand_or_played_whole(face_bob, demo):
    ada = face_bob()

    ada.press("Hint")
    expect(ada.page.locator(".hint")).to_be_visible()
    hint = demo.acting_as(ada.guest["player"]["id"]).read(f"{ada.game}/hint")
    hexes = [action["to"] for action in hint["actions"] if action["to"]]
    assert ada.list_hexes(ada.page.locator(".advised")) == sorted(hexes)
    expect(ada.page.locator(".hint")).to_contain_text(hint["reasons"][0]["text"])

    ada.pick(hexes[0])
    assert ada.list_hexes(ada.page.locator(".advised")) == sorted(hexes[1:])

    ada.press("Play this")
    assert ada.list_hexes(ada.settlements) == sorted(hexes)
    expect(ada.button("Play this")).to_be_disabled()


def test_a_reload_resumes_in_the_middle_of_a_turn(face_bob):
    ada = face_bob()
    ada.pick("K8")

    ada.page.reload()

    expect(ada.headline).to_contain_text("build 2 settlements")
    expect(ada.page.locator(".history")).to_contain_text("K8 +Paddock")
    assert ada.list_hexes(ada.settlements) == ["K8"]


def test_a_friend_joins_by_link_and_their_name_stays_text(arrive):
    ada = arrive()
    ada.start_game("friend")
    link = ada.page.get_by_label("Send this link").input_value()

    friend = arrive(SCRIPT, link, **PHONE)
    expect(friend.page.locator("main")).to_contain_text("Ada invites you")
    expect(friend.page.locator(".invite")).to_contain_text("No clock · Not rated")
    expect(ada.headline).to_contain_text("Waiting for players")
    friend.press("Join the game")
    expect(friend.headline).to_contain_text("Ada is playing")
    ada.finish_turn()
    expect(friend.settlements).to_have_count(3)
    expect(ada.headline).to_contain_text(f"{SCRIPT} is playing")
    expect(ada.page.locator(".seats")).to_contain_text(SCRIPT)
    friend.finish_turn()
    expect(ada.page.locator(".history")).to_contain_text(SCRIPT)
    friend.press("Good luck!")
    expect(ada.page.locator(".chat li")).to_have_text([f"{SCRIPT}: Good luck!"])

    ada.press("Resign")
    expect(friend.headline).to_contain_text("You win!")
    expect(ada.headline).to_contain_text(f"{SCRIPT} wins")
    expect(ada.page.locator(".score-sheet")).to_contain_text(SCRIPT)

    friend.press(friend.page.locator("[data-key=rematch]"))
    expect(friend.headline).to_contain_text("Waiting for players")
    expect(ada.page.get_by_text("A rematch is on offer")).to_be_visible()
    ada.press("Join the rematch")
    expect(friend.headline).to_contain_text("Your turn")
    friend.press(friend.page.get_by_role("link", name="My games"))
    expect(friend.page.get_by_role("heading", name=f"Hello, {SCRIPT}")).to_be_visible()


def test_bots_take_the_seats_of_friends_who_do_not_come(arrive):
    ada = arrive("W" * 80, **PHONE)
    ada.start_game("friend", "friend", "random", "friend")

    ada.press("Add bots")

    expect(ada.headline).to_contain_text("Your turn")
    names = ["W" * 29 + "…", "Easy bot", "Easy bot", "Random bot", "Easy bot"]
    expect(ada.page.locator(".seats strong")).to_have_text(names)
    assert ada.fits_the_screen()


def test_it_speaks_german_until_told_otherwise(face_bob, server):
    ada = face_bob(locale="de-AT", width=320, tolerate="status of 404")
    game = ada.game
    expect(ada.headline).to_contain_text("Gras: Baue 3 Siedlungen")
    expect(ada.page.locator(".goals")).to_contain_text("Ritter")
    expect(ada.page.locator("html")).to_have_attribute("lang", "de")
    assert ada.fits_the_screen()

    ada.page.goto(f"{server.origin}/#/invites/00000000")
    expect(ada.page.locator("main")).to_contain_text("Das gibt es nicht")

    ada.open_game(game)
    ada.press("English")
    ada.page.reload()
    expect(ada.page.locator(".goals")).to_contain_text("Knights")


def test_both_languages_have_the_same_texts(open_page, server):
    page = open_page()
    page.goto(server.origin)

    english, german = page.evaluate(
        """async () => {
            const { LANGUAGES } = await import("/static/play/words.js");
            const list = (texts) => Object.entries(texts).flatMap(([key, text]) =>
                typeof text === "object" ? list(text).map((inner) => `${key}.${inner}`) : key);
            return Object.values(LANGUAGES).map(list);
        }"""
    )

    assert "problems.unknown" in english
    assert english == german


def test_a_newcomer_is_told_what_a_location_does_and_why_tiles_are_grey(face_bob, bob):
    ada = face_bob()
    expect(ada.page.locator(".guide")).to_contain_text("Your first settlement")
    ada.page.locator("[data-town=M16]").click()
    expect(ada.page.locator(".note")).to_contain_text("Farm: Build one settlement on grass")
    ada.pick("M15")
    expect(ada.page.locator(".guide")).to_contain_text("You have earned a tile")
    ada.finish_turn()
    bob.finish_turn(ada.game)
    expect(ada.button("Farm")).to_be_enabled()

    ada.pick()

    expect(ada.button("Farm after your builds")).to_be_disabled()
    ada.press("No more tips")
    expect(ada.page.locator(".guide")).to_have_count(0)


def test_a_game_with_nomads_is_played_to_its_end(face_bob, bob, demo):
    ada = face_bob(NOMADS_DEAL)
    game = ada.game
    for hex_ in ("E4", "F4", "F5"):
        ada.pick(hex_)
    ada.press("End turn")
    bob.finish_turn(game)

    ada.press("Quarry")
    ada.pick("E5")
    expect(ada.headline).to_contain_text("Up to 1 more")
    ada.pick("E6")
    for hex_ in ("F6", "G7", "F7"):
        ada.pick(hex_)
    ada.press("End turn")
    while (view := bob.read(game))["status"] == "active":
        if view["legal"]:
            bob.finish_turn(game)
        else:
            ada.use_every_tile()
            ada.finish_turn()

    expect(ada.page.locator(".lines").first).to_contain_text("Treasure")
    view, used = demo.read(game), {entry["type"] for entry in bob.read_all(f"{game}/log")}
    assert {"build", "move", "wall", "remove", "use"} <= used
    assert ada.list_hexes(ada.settlements) == list_settlements(view)
    assert ada.page.locator("[data-wall]").count() == len(view["walls"])


def test_a_held_enter_acts_once_and_the_focus_stays_in_the_game(face_bob, demo):
    ada = face_bob()
    ada.lit.first.focus()
    for _ in range(5):
        ada.page.keyboard.down("Enter")
    ada.page.keyboard.up("Enter")
    ada.settle()
    assert len(list_settlements(demo.read(ada.game))) == 1

    ada.button("Undo").press("Enter")
    ada.settle()

    expect(ada.button("Undo")).to_be_disabled()
    ada.page.keyboard.press("ArrowDown")
    expect(ada.page.locator(".targets :focus")).to_have_count(1)


def test_a_lost_tile_is_explained_and_an_undone_one_is_not(face_bob, bob):
    ada = face_bob()
    ada.pick("K8")
    ada.press("Undo")
    expect(ada.note).not_to_contain_text("You lost")
    for hex_ in ("K8", "K9", "L9"):
        ada.pick(hex_)
    ada.press("End turn")
    bob.finish_turn(ada.game)

    ada.press("Paddock")
    ada.pick("K8")
    ada.pick("M8")

    expect(ada.note).to_contain_text("You lost the Paddock tile")
    expect(ada.page.locator(".goals")).to_contain_text("An area is a group")


def test_a_nomad_tile_says_that_it_lasts_one_turn_and_that_it_has_gone(face_bob, bob):
    ada = face_bob(NOMADS_DEAL | {"start": [{"settlements": ["F6"]}, {"settlements": []}]})
    for hex_ in ("G7", "F7"):
        ada.pick(hex_)
    expect(ada.note).to_contain_text("A nomad tile works only once")
    ada.finish_turn()
    bob.finish_turn(ada.game)
    expect(ada.page.locator(".tiles")).to_contain_text("this turn only")

    ada.finish_turn()

    expect(ada.note).to_contain_text("has left the game")


def test_a_clock_counts_down_and_a_time_out_is_explained(arrive, demo):
    ada = arrive()
    seats = ada.guest["player"]["id"], "bot:easy"
    ada.open_game(demo.start_game(*seats, turn_seconds=120, bank_seconds=600))
    countdown = ada.page.get_by_role("timer")
    expect(countdown).to_have_text(re.compile(r"^[12]:\d\d\+ 10:00$"))
    expect(countdown).not_to_have_text(countdown.inner_text())
    expect(ada.page.locator(".seats")).to_contain_text("10 minutes in reserve")

    ada.open_game(demo.start_game(seats[0], "bob", turn_seconds=5))

    expect(ada.note).to_contain_text("ran out of time")


def test_a_public_game_has_a_link_that_replays_it(arrive, demo, bob):
    ada = arrive()
    ada.open_game(demo.start_game(ada.guest["player"]["id"], "bob", visibility="public"))
    ada.finish_turn()
    bob.finish_turn(ada.game)
    ok(bob.post(f"{ada.game}/resign"))

    visitor = arrive("Cy", ada.page.get_by_label("This link replays").input_value())

    expect(visitor.page.locator(".comment")).to_contain_text("Turn 1 of 2")
    expect(visitor.settlements).to_have_count(3)
    visitor.press("Next")
    expect(visitor.settlements).to_have_count(6)
