"""The board under a finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.play_page import PHONE, Finger, find_centre, list_settlements
from tests.support.client import get_id, ok, wait_for

UPRIGHT = {"width": 390, "height": 844, "touch": True}


def double_tap(page, x, y):
    page.touchscreen.tap(x, y)
    page.touchscreen.tap(x + 11, y)


def list_places(player):
    parts = player.page.locator(".frame, .buttons button").all()
    return [part.bounding_box() for part in parts]


def earn_the_farm(ada, bob):
    ada.pick("M15")
    ada.finish_turn()
    bob.finish_turn(ada.game)
    expect(ada.button("Farm")).to_be_enabled()


def test_a_newcomer_finishes_the_tutorial_and_a_game_without_a_wrong_build(arrive, demo):
    ada = arrive(**UPRIGHT)
    finger, lessons = Finger(ada), demo.read_all("/scenarios")

    def play():
        game, meant = ada.game, finger.play_to_the_end()
        log = demo.read_all(f"{game}/log")
        assert [e["to"] for e in log if (e["type"], e["seat"]) == ("build", 0)] == meant

    ada.press("Start the lesson")
    for lesson in lessons:
        expect(ada.note).to_have_text(lesson["text"])
        play()
        expect(ada.page.locator(".stars")).to_be_visible()
        finger.tap(ada.page.locator(".buttons .primary"))
    expect(ada.page.locator(".tutorial")).not_to_contain_text("Start the lesson")
    ada.start_game("easy")
    play()

    assert (len(lessons), demo.read(ada.game)["end_reason"]) == (6, "completed")


def test_no_double_tap_builds_anything_that_was_not_confirmed(face_bob, demo):
    ada = face_bob(**UPRIGHT)
    ada.drag_into_view(town := ada.page.locator("[data-town=M16]"))
    ada.press(town)
    double_tap(ada.page, *find_centre(ada.note.get_by_label("Dismiss")))
    for count, hex_ in enumerate(("K8", "L8", "K9")):
        ada.drag_into_view(target := ada.page.locator(f".targets [data-hex={hex_}]"))
        x, y = find_centre(target)

        # Near the edge of the hex, so that the second tap grazes its lit neighbour.
        double_tap(ada.page, x + 10, y)
        expect(ada.chosen).to_have_attribute("data-chosen", hex_)
        expect(ada.settlements).to_have_count(count)
        double_tap(ada.page, *find_centre(ada.button("Confirm")))
        expect(ada.settlements).to_have_count(count + 1)
        ada.settle()

    view = demo.read(ada.game)
    assert (list_settlements(view), view["turn"]["seat"]) == (["K8", "K9", "L8"], 0)


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_all_that_a_turn_needs_stays_in_view_and_in_its_place(face_bob, bob, locale):
    ada = face_bob(**UPRIGHT, locale=locale)
    expect(ada.page.locator(".guide")).to_be_visible()
    places, tile = list_places(ada), ada.page.locator(".tiles button")
    ada.pick("M15")
    ada.finish_turn()
    assert list_places(ada) == places
    bob.finish_turn(ada.game)

    for step in (tile, tile, ada.page.locator("[data-key=hint]")):
        ada.press(step)
        assert list_places(ada) == places
    expect(ada.page.locator(".hint")).to_be_visible()

    assert list_places(ada) == places
    assert ada.sees(*ada.page.locator(".frame, .note, .controls button").all())
    assert ada.page.locator(".controls button").count() == 6


def test_sideways_the_whole_board_can_be_reached_in_a_frame_that_stays_put(face_bob):
    ada = face_bob(width=844, height=390, touch=True)
    frame = ada.page.locator(".frame")
    place = frame.bounding_box()
    for _ in range(2):
        ada.press(ada.page.locator(".zoom"))
        assert frame.bounding_box() == place

    last = ada.lit.last.get_attribute("data-hex")
    ada.pick(last)

    assert ada.list_hexes(ada.settlements) == [last] == ["K19"]
    assert ada.sees(frame, ada.button("End turn"))


def test_a_review_is_seen_with_the_board_and_a_turn_can_be_played_again(face_bob, bob, demo):
    # With some cards, only one of Ada's turns would lose gold.
    ada = face_bob({"preset": "first_game", "cards": ["grass", "desert"] * 4}, **UPRIGHT)
    for _ in range(3):
        ada.finish_turn()
        bob.finish_turn(game := ada.game)
    ok(bob.post(f"{game}/resign"))
    ada.press("Review the game")

    ada.press(ada.page.locator(".review li button").first)
    first = ada.page.locator(".comment h2").inner_text()
    ada.press("Next")

    expect(ada.page.locator(".comment h2")).not_to_have_text(first)
    assert ada.sees(ada.page.locator(".frame"), ada.page.locator(".comment"))
    ada.press("Play on from this turn")
    expect(ada.headline).to_contain_text("Your turn")
    assert demo.read(ada.game)["retry_of"] == get_id(game)


def test_the_prompt_claims_nothing_that_the_server_has_not_said(face_bob, bob):
    ada, held = face_bob(), []
    earn_the_farm(ada, bob)
    ada.page.route("**/actions", lambda route: held.append(route))

    for owed in (3, 2, 1):
        expect(ada.headline).to_contain_text(f"build {owed} settlement")
        ada.lit.first.dispatch_event("click")
    expect(ada.headline).to_contain_text("One moment")
    for count in (1, 2):
        wait_for(lambda count=count: ada.page.evaluate("1") and len(held) == count)
        held[-1].continue_()

    expect(ada.headline).to_contain_text("Use a tile, or end your turn")


def test_a_phrase_is_seen_beside_the_board(face_bob, bob):
    ada = face_bob(**UPRIGHT)

    ok(bob.post(f"{ada.game}/messages", json={"phrase": "good_luck"}), 201)

    expect(ada.note).to_contain_text("Bob: Good luck!")
    assert ada.sees(ada.note)


def test_the_board_has_the_screen_and_follows_a_drag_and_a_pinch(face_bob):
    ada = face_bob(**PHONE)
    ada.press("No more tips")
    ada.page.evaluate("scrollTo(0, 0)")
    frame, castle = ada.page.locator(".frame"), ada.page.locator("[data-town=D4]")
    end_turn = ada.button("End turn").bounding_box()
    assert frame.bounding_box()["height"] > 0.65 * PHONE["height"]
    assert end_turn["y"] + end_turn["height"] <= PHONE["height"]
    before, (x, y) = castle.bounding_box(), find_centre(frame)
    assert before["width"] >= 35

    ada.swipe([(x, y)], [(x - 60, y - 40)])
    dragged = castle.bounding_box()
    ada.swipe([(x - 40, y), (x + 40, y)], [(x - 60, y), (x + 60, y)])

    assert [round(before[axis] - dragged[axis]) for axis in "xy"] == [60, 40]
    assert round(castle.bounding_box()["width"] / before["width"], 1) == 1.5
    assert (ada.settlements.count(), ada.chosen.count(), ada.page.locator(".note p").count()) == (
        0,
        0,
        0,
    )
