"""The play page on a line that is slow, hangs or drops."""

from playwright.sync_api import expect

from tests.browser.play_page import PlayPage, find_centre, list_settlements
from tests.browser.relay import Relay
from tests.support.client import ok, pick_action, wait_for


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


def test_three_quick_clicks_show_at_once_and_all_arrive(face_bob, demo):
    ada, held = face_bob(), []
    ada.page.route("**/actions", lambda route: held.append(route))

    for hex_ in ("K8", "L8", "K9"):
        ada.page.mouse.click(*find_centre(ada.page.locator(f".targets [data-hex={hex_}]")))
    ada.button("End turn").click()

    assert ada.list_hexes(ada.settlements) == ["K8", "K9", "L8"]
    assert list_settlements(demo.read(ada.game)) == []
    # The first build went by itself, and all that was played meanwhile goes together.
    for count in (1, 2):
        wait_for(lambda count=count: ada.page.evaluate("1") and len(held) == count)
        held[-1].continue_()
    expect(ada.headline).to_contain_text("Bob is playing")
    assert list_settlements(demo.read(ada.game)) == ["K8", "K9", "L8"]


def test_a_hanging_line_is_told_of_until_it_is_back(face_bob, demo):
    ada, held = face_bob(), []
    ada.page.route("**/actions", lambda route: held.append(route), times=1)

    ada.page.locator(".targets [data-hex=K8]").click()

    expect(ada.notice).to_contain_text("slow to answer")
    held[0].continue_()
    expect(ada.notice).to_be_empty()
    assert list_settlements(demo.read(ada.game)) == ["K8"]


def test_many_tabs_leave_connections_for_a_move_and_all_keep_up(face_bob):
    tabs = [face_bob()]
    for _ in range(4):
        tabs.append(PlayPage(tabs[0].page.context.new_page()))
        tabs[-1].page.goto(tabs[0].page.url)
        expect(tabs[-1].table).to_be_visible()

    tabs[2].pick("K8")

    for tab in tabs:
        expect(tab.settlements).to_have_count(1)
