"""The play page, played as a guest would."""

import pytest
from playwright.sync_api import expect

from tests.browser.play_page import PlayPage
from tests.browser.relay import Relay
from tests.support.client import ok, pick_action, wait_for

PHONE = {"width": 360, "height": 740, "touch": True}
SCRIPT = "<script>alert(1)</script>"
# K8 is grass beside the Paddock, and L15 is grass beside the Farm.
DEAL = {"preset": "first_game", "cards": ["grass", "desert", "grass", "desert"]}


@pytest.fixture
def arrive(server, open_page):
    def arrive_(name="Ada", url=server.origin, **options):
        player = PlayPage(open_page(**options), touch=options.get("touch", False))
        player.sign_up(url, name)
        return player

    return arrive_


@pytest.fixture
def face_bob(arrive, demo):
    """Ada's page in a game against Bob, who plays through the API. She is to build on grass."""

    def face_bob_(**options):
        ada = arrive(**options)
        ada.open_game(demo.start_game(ada.guest["player"]["id"], "bob", setup=DEAL))
        return ada

    return face_bob_


@pytest.fixture
def bob(demo):
    return demo.acting_as("bob")


def list_settlements(view):
    return sorted(hex_ for seat in view["seats"] for hex_ in seat["settlements"])


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_whole_game_ends_in_a_score_sheet_whose_lines_light_their_hexes(arrive, demo, device):
    ada = arrive(**device)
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

    ada.press("Play again")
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
    ada.pick("L15")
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
    ada.pick("L8")  # This puts it back.
    ada.pick("K9")
    ada.pick("I9")

    assert bob.read(ada.game)["seats"][0]["settlements"] == ["K8", "L8", "I9"]
    assert ada.list_hexes(ada.settlements) == list_settlements(bob.read(ada.game))


def test_a_finger_builds_only_once_the_hexes_are_big_enough_to_hit(face_bob):
    ada = face_bob(**PHONE)
    target = ada.page.get_by_role("button", name="K8, Grass")

    ada.press(target)
    expect(ada.settlements).to_have_count(0)
    assert target.bounding_box()["width"] >= 40

    ada.press(target)
    assert ada.list_hexes(ada.settlements) == ["K8"]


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
    expect(ada.page.locator(".hint")).to_have_count(0)


def test_a_reload_resumes_in_the_middle_of_a_turn(face_bob):
    ada = face_bob()
    ada.pick("K8")

    ada.page.reload()

    expect(ada.headline).to_contain_text("build 2 settlements")
    expect(ada.page.locator(".history")).to_contain_text("K8 +Paddock")
    assert ada.list_hexes(ada.settlements) == ["K8"]


def test_a_dropped_connection_resumes_with_what_was_missed(face_bob, server, bob):
    with Relay(server.port) as relay:
        ada = face_bob(url=relay.origin, tolerate="net::ERR_")
        ada.finish_turn()
        ok(bob.play(ada.game, pick_action(bob.read(ada.game))))
        expect(ada.settlements).to_have_count(4)

        relay.cut()
        expect(ada.page.get_by_text("Reconnecting")).to_be_visible()
        view = bob.finish_turn(ada.game)
        relay.mend()

        expect(ada.headline).to_contain_text("Your turn")
        expect(ada.page.get_by_text("Reconnecting")).to_have_count(0)
        recent = ada.page.locator(".recent")
        expect(recent).to_have_count(3)
        assert ada.list_hexes(recent) == sorted(view["seats"][1]["settlements"])


def test_an_action_whose_answer_is_lost_is_sent_again_and_happens_once(face_bob, demo):
    ada = face_bob(tolerate="net::ERR_")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    ada.page.route("**/actions", lose_the_answer, times=1)
    with ada.page.expect_response("**/actions") as repeat:
        ada.pick("K8")

    assert repeat.value.status == 200
    assert list_settlements(demo.read(ada.game)) == ["K8"]
    expect(ada.notice).to_be_empty()


def test_an_action_chosen_on_an_old_board_is_not_played(face_bob, demo):
    ada = face_bob(tolerate="status of 409")

    def play_elsewhere_first(route):
        ok(demo.acting_as(ada.guest["player"]["id"]).play(game, "L8"))
        route.continue_()

    game = ada.game
    ada.page.route("**/actions", play_elsewhere_first, times=1)
    ada.pick("K8")

    expect(ada.notice).to_contain_text("The game has moved on")
    assert ada.list_hexes(ada.settlements) == ["L8"]


def test_a_friend_joins_by_link_and_their_name_stays_text(arrive):
    ada = arrive()
    ada.start_game("friend")
    link = ada.page.get_by_label("Send this link").input_value()

    friend = arrive(SCRIPT, link, **PHONE)
    expect(friend.headline).to_contain_text("Ada is playing")
    ada.finish_turn()
    expect(friend.settlements).to_have_count(3)
    expect(ada.headline).to_contain_text(f"{SCRIPT} is playing")
    expect(ada.page.locator(".seats")).to_contain_text(SCRIPT)
    friend.finish_turn()
    expect(ada.page.locator(".history")).to_contain_text(SCRIPT)

    ada.press("Resign")
    expect(friend.headline).to_contain_text("You win!")
    expect(ada.headline).to_contain_text(f"{SCRIPT} wins")
    expect(ada.page.locator(".score-sheet")).to_contain_text(SCRIPT)

    friend.press("Play again")
    expect(friend.headline).to_contain_text("Waiting for players")
    ada.press(ada.page.get_by_role("link", name="My games"))
    ada.press(ada.page.get_by_role("link", name=f"{SCRIPT} Invited"))
    ada.press("Join the game")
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
    expect(ada.page.locator(".games").first.get_by_role("link")).to_have_text(["BobYour turn"] * 2)


def test_it_speaks_german_until_told_otherwise(face_bob, server):
    ada = face_bob(locale="de-AT", width=320, tolerate="status of 404")
    game = ada.game
    expect(ada.headline).to_contain_text("Gras: Baue 3 Siedlungen")
    expect(ada.page.locator(".goals")).to_contain_text("Ritter")
    expect(ada.page.locator("html")).to_have_attribute("lang", "de")
    assert ada.fits_the_screen()

    ada.page.goto(f"{server.origin}/#/invites/00000000")
    expect(ada.page.locator("main")).to_contain_text("Diese Partie gibt es nicht")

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


def test_a_returning_guest_gets_a_fresh_token(arrive):
    ada = arrive()
    before = ada.guest

    ada.page.clock.set_fixed_time(before["renewed"] / 1000 + 2 * 60 * 60)
    ada.page.reload()

    after = wait_for(lambda: ada.guest["token"] != before["token"] and ada.guest)
    assert after["player"] == before["player"]
    assert after["expires_at"] > before["expires_at"]


def test_a_guest_whose_token_is_revoked_is_asked_for_a_name_again(face_bob, demo):
    ada = face_bob(tolerate="status of 401")

    ok(demo.delete(f"/players/{ada.guest['player']['id']}/tokens"), 204)

    expect(ada.page.get_by_label("Your name")).to_be_visible()
    expect(ada.notice).to_contain_text("no longer valid")
