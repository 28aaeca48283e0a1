"""Nothing happens that the player did not mean."""

from playwright.sync_api import expect

from tests.browser.play_page import PHONE, find_centre, list_settlements
from tests.support.client import ok, wait_for


def test_a_hint_moves_no_control_and_playing_it_can_be_undone(face_bob, bob):
    ada = face_bob(**PHONE)
    ada.pick("M15")
    ada.finish_turn()
    bob.finish_turn(ada.game)
    expect(ada.button("Farm")).to_be_enabled()
    places = ada.list_controls()

    ada.press("Hint")
    expect(ada.button("Play this")).to_be_enabled()
    assert ada.list_controls() == places
    ada.press("Play this")

    assert bob.read(ada.game)["turn"]["seat"] == 0
    assert ada.list_controls().items() >= places.items()
    expect(ada.button("Undo")).to_be_enabled()


def test_each_enter_on_undo_is_an_undo_and_never_a_build(face_bob, demo):
    ada, held = face_bob(), []
    for hex_ in ("K8", "L8", "K9"):
        ada.pick(hex_)

    for presses, left in ((2, 1), (3, 0)):
        ada.page.route("**/actions", lambda route: held.append(route), times=1)
        ada.button("Undo").focus()
        for _ in range(presses):
            ada.page.keyboard.press("Enter")
        wait_for(lambda: ada.page.evaluate("1") and held)
        held.pop().continue_()
        expect(ada.settlements).to_have_count(left)
        ada.settle()
    ada.page.keyboard.press("Enter")
    ada.settle()

    assert list_settlements(demo.read(ada.game)) == []
    expect(ada.notice).to_be_empty()


def test_a_ladder_has_one_search_that_follows_the_player_and_opens_its_game(arrive, demo):
    ok(demo.put("/ladders/once", json={"name": "Once", "seats": 2, "turn_seconds": 900}), 201)
    ada = arrive(**PHONE)

    for _ in range(2):
        ada.visit("/ladders/once")
        ada.press(ada.page.locator(".contest button"))
        assert "1 waiting" in ada.main.inner_text()
    assert len(demo.acting_as(ada.id).read_all("/tickets")) == 1
    expect(ada.notice).to_contain_text("already looking")
    ada.visit("/friends")
    ada.page.reload()
    expect(ada.search).to_contain_text("Once: Looking for an opponent")
    rival = demo.add_player("once-rival")
    ok(rival.post("/tickets", json={"ladder": "once"}), 201)

    assert demo.read(ada.game)["ladder"] == "once"
    expect(ada.search).to_be_empty()
    ok(demo.post("/ladders/once/cancel"))


def test_what_cannot_be_taken_back_is_asked_about(arrive, demo):
    ada = arrive()
    own = demo.acting_as(ada.id)
    demo.put(f"/players/{ada.id}/friends/bob").raise_for_status()
    table = own.start_game(ada.id, None)
    ada.page.agrees = False

    for address, button in ((table, "Leave"), ("/friends", "Remove"), ("/players/bob", "Block")):
        ada.visit(address)
        ada.press(ada.page.locator("main:not(:has(.new-game))").get_by_role("button", name=button))

    assert len(ada.page.questions) == 3
    assert (len(own.read_all("/me/friends")), own.read(table)["status"]) == (1, "waiting")


def test_a_double_click_does_not_press_what_its_first_half_brought(arrive, demo):
    ada, cup = arrive(), {"name": "Twice", "seats": 2, "rounds": 1, "turn_seconds": 600}
    path = f"/tournaments/{ok(demo.post('/tournaments', json=cup), 201)['id']}"
    ada.visit(path)
    ada.press(ada.page.locator(".contest button"))

    ada.page.mouse.move(*find_centre(ada.button("Withdraw")))
    ada.page.mouse.down(click_count=2), ada.page.mouse.up(click_count=2)
    ada.settle()

    assert demo.acting_as(ada.id).read(path)["joined"]
    ok(demo.post(f"{path}/cancel"))


def test_a_level_that_is_pressed_again_goes_on_where_it_was(arrive):
    ada = arrive()
    ada.press("Start the lesson")
    game = ada.game
    ada.pick()

    ada.follow("My games")
    ada.press("Start the lesson")

    assert ada.game == game


def test_a_match_that_is_found_during_a_game_does_not_move_its_board(arrive, demo):
    ok(demo.put("/ladders/still", json={"name": "Still", "seats": 2, "turn_seconds": 900}), 201)
    ada, rival = arrive(), demo.add_player("still-rival")
    ada.visit("/ladders/still")
    ada.press(ada.page.locator(".contest button"))
    ada.open_game(demo.start_game(ada.id, "bob"))
    frame = ada.page.locator(".frame")
    place = frame.bounding_box()

    ok(rival.post("/tickets", json={"ladder": "still"}), 201)
    expect(ada.search).not_to_contain_text("Looking")

    assert frame.bounding_box() == place
    ada.follow("An opponent has been found")
    expect(ada.page.locator(".seats")).to_contain_text("Still-Rival")
    expect(ada.search).to_be_empty()
    ok(demo.post("/ladders/still/cancel"))


def test_an_invitation_is_announced_in_the_lobby_and_declining_is_asked_about(arrive, demo):
    ada, host = arrive(), demo.add_player("asking-host")
    ada.wait_until_listening()
    ok(host.post("/me/friends", json={"player": ada.id}), 201)
    expect(ada.notice).to_contain_text("wants to be your friend")
    table = host.start_game("asking-host", ada.id)
    expect(ada.notice.get_by_role("link")).to_have_attribute("href", f"#{table}")
    expect(declines := ada.button("Decline")).to_have_count(2)
    ada.page.agrees = False

    for decline in declines.all():
        ada.press(decline)

    assert (len(ada.page.questions), declines.count()) == (2, 2)
