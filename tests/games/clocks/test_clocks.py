from datetime import datetime, timedelta

import pytest
import time_machine
from django.utils import timezone

from games.models import Delivery
from tests.games.clocks.conftest import START, beat, read_deadline
from tests.support.client import ok, pick_action, refusal
from tests.support.work import check_clocks, from_now, later


@pytest.fixture
def timed(wait, backend, ada, bob):
    ok(
        backend.post("/webhooks", json={"url": "https://hooks.test", "events": ["turn.expiring"]}),
        201,
    )
    return backend.start_game("ada", "bob", turn_seconds=100)


def list_clock_entries(viewer, game):
    kinds = ("clock_extended", "clock_paused", "timed_out")
    return [
        (entry["type"], entry["by"])
        for entry in viewer.read_all(f"{game}/log")
        if entry["type"] in kinds
    ]


def test_a_deadline_is_for_the_whole_turn_and_is_warned_of_once(wait, ada, bob, timed):
    wait(seconds=70)
    ok(ada.play(timed, ada.read(timed)["legal"][0]["to"][0]))
    assert (read_deadline(ada, timed), Delivery.objects.count()) == (100, 0)

    wait(seconds=10)
    wait(seconds=10)
    ada.finish_turn(timed)

    assert Delivery.objects.get().deadline == START + timedelta(seconds=100)
    assert read_deadline(bob, timed) == 190


def test_easy_finishes_the_turn_twice_and_the_third_timeout_forfeits(wait, ada, bob, timed):
    for _ in range(2):
        wait(seconds=100)
        assert [(seat["status"], seat["bot"]) for seat in ada.read(timed)["seats"]] == [
            ("seated", None)
        ] * 2
        bob.finish_turn(timed)

    wait(seconds=100)

    view = bob.read(timed)
    assert (view["status"], view["end_reason"], view["seats"][0]["status"]) == (
        "finished",
        "timed_out",
        "timed_out",
    )
    assert [seat["rank"] for seat in view["result"]["seats"]] == [2, 1]


def test_forfeit_does_so_at_once_and_a_bot_plays_on(wait, backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", "cy", turn_seconds=5, on_timeout="forfeit")

    wait(seconds=5)

    view = bob.read(game)
    assert (view["seats"][0]["status"], view["seats"][0]["bot"], view["turn"]["seat"]) == (
        "timed_out",
        "easy",
        1,
    )


def test_time_while_no_web_process_lived_is_given_back(wait, ada, timed):
    wait(seconds=40)
    wait(seconds=500, web_is_up=False)
    assert list_clock_entries(ada, timed) == []

    beat()
    ok(ada.play(timed, ada.read(timed)["legal"][0]["to"][0]))
    wait(seconds=1)
    wait(seconds=1)

    assert read_deadline(ada, timed) == 600
    assert list_clock_entries(ada, timed) == [("clock_extended", "system")]
    assert ada.read(timed, version=3)["turn"]["deadline"] == "2030-01-01T00:01:40Z"


def test_an_outage_does_not_bring_back_a_deadline_that_had_passed(wait, ada, timed):
    with time_machine.travel(START + timedelta(seconds=110)):
        beat()
    wait(seconds=500, web_is_up=False)

    beat()
    wait(seconds=1)

    assert list_clock_entries(ada, timed) == [("timed_out", "system")]


def test_an_app_pauses_its_own_clocks(wait, backend, stranger, ada, bob, timed):
    other = stranger.add_player("zed")
    others = stranger.start_game("zed", "bot:easy", turn_seconds=100, on_timeout="forfeit")
    wait(seconds=30)

    assert ok(backend.patch("/app", json={"clocks_paused": True}))["clocks_paused"]
    begun_paused = backend.start_game("ada", "bob", turn_seconds=100)
    wait(seconds=1000)
    assert [read_deadline(ada, game) for game in (timed, begun_paused)] == [None, None]
    ok(backend.patch("/app", json={"clocks_paused": False}))
    wait(seconds=1)

    assert [read_deadline(ada, game) for game in (timed, begun_paused)] == [1100, 1130]
    assert list_clock_entries(ada, timed) == [("clock_paused", "app"), ("clock_extended", "app")]
    assert other.read(others)["end_reason"] == "timed_out"
    assert refusal(ada.patch("/app", json={"clocks_paused": True})) == (403, "forbidden")


def test_a_clocks_entries_make_no_move_stale(wait, backend, ada, timed):
    seen = ada.read(timed)
    for is_paused in (True, False):
        ok(backend.patch("/app", json={"clocks_paused": is_paused}))
        wait(seconds=1)

    moved = ok(ada.play(timed, pick_action(seen), version=seen["version"]))

    assert moved["version"] == seen["version"] + 3
    for version in (seen["version"], moved["version"] + 1):
        assert refusal(ada.play(timed, "undo", version=version)) == (409, "stale_version")


def test_a_pause_and_an_outage_at_once_count_once(wait, backend, ada, timed):
    wait(seconds=10)
    ok(backend.patch("/app", json={"clocks_paused": True}))
    wait(seconds=200, web_is_up=False)
    beat()
    wait(seconds=50)

    ok(backend.patch("/app", json={"clocks_paused": False}))
    wait(seconds=1)

    assert read_deadline(ada, timed) == 350


def test_a_table_that_never_fills_and_a_game_that_nobody_touches_are_aborted(
    wait, backend, ada, bob
):
    table, idle = backend.start_game(None, None), backend.start_game("ada", "bob")

    def list_reasons():
        return [backend.read(game)["end_reason"] for game in (table, idle)]

    wait(days=6)
    ada.finish_turn(idle)
    assert list_reasons() == [None, None]
    wait(days=29)
    assert list_reasons() == ["expired", None]
    wait(days=1)
    assert list_reasons() == ["expired", "abandoned"]


def test_after_the_system_clock_steps_back_a_turn_lasts_its_length_at_most(backend, ada, bob):
    game = backend.start_game("ada", "bob", turn_seconds=60)
    beat()

    with later(hours=-1):
        beat()
        check_clocks()
        for view in (ada.read(game), ada.finish_turn(game)):
            left = datetime.fromisoformat(view["turn"]["deadline"]) - timezone.now()
            assert 0 < left.total_seconds() <= 60

    times = [entry["at"] for entry in ada.read_all(f"{game}/log")]
    assert times == sorted(times)


def list_warnings(player):
    events = player.read("/events")["results"]
    return [event["data"]["deadline"] for event in events if event["type"] == "turn.expiring"]


def test_a_warning_is_given_again_after_a_vacation(wait, backend, ada, bob):
    backend.start_game("ada", "bob", turn_seconds=24 * 3600)
    wait(hours=19)
    ok(ada.put("/me/vacation", json={"until": from_now(days=14)}))
    wait(seconds=1)
    wait(days=13)
    assert list_warnings(ada) == ["2030-01-02T00:00:00Z"]

    wait(days=1)

    assert list_warnings(ada) == ["2030-01-02T00:00:00Z", "2030-01-16T00:00:00Z"]


def test_a_warning_is_given_again_after_a_pause(wait, backend, ada, timed):
    wait(seconds=75)
    assert list_warnings(ada) == ["2030-01-01T00:01:40Z"]

    for is_paused, seconds in ((True, 600), (False, 1)):
        ok(backend.patch("/app", json={"clocks_paused": is_paused}))
        wait(seconds=0)
        wait(seconds=seconds)

    assert list_warnings(ada) == ["2030-01-01T00:01:40Z", "2030-01-01T00:11:40Z"]
