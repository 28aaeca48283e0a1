"""A move is judged by when it arrived."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.clocks import arrivals, outages
from tests.games.clocks.conftest import read_deadline
from tests.support.client import ok
from tests.support.light import FIRST_GAME

TURN = ("E4", "F4", "E5", "end_turn")


@pytest.fixture
def start(wait, backend, ada, bob):
    return lambda **more: backend.start_game("ada", "bob", setup=FIRST_GAME, turn_seconds=5, **more)


def read_bank(player, game):
    return player.read(game)["seats"][0]["bank_seconds"]


@pytest.mark.parametrize(("thinking", "bank"), [(3, 60), (7, 58)])
def test_a_bank_pays_for_thinking_and_not_for_waiting(wait, start, ada, thinking, bank):
    game = start(bank_seconds=60)
    wait(seconds=thinking)

    with arrivals.receive_move():
        wait(seconds=4)
        ok(ada.play(game, *TURN, version=3))

    assert (read_bank(ada, game), read_deadline(ada, game)) == (bank, thinking + 4 + 65)


def test_nobody_is_timed_out_while_their_moves_wait(wait, start, ada):
    games = [start(on_timeout="forfeit") for _ in range(2)]
    wait(seconds=3)

    with arrivals.receive_move():
        wait(seconds=9)
        views = [ok(ada.play(game, *TURN, version=3)) for game in games]

    assert [(view["version"], view["turn"]["seat"]) for view in views] == [(7, 1)] * 2


def test_the_wait_of_a_move_within_a_turn_is_given_back_once(wait, start, ada):
    game = start(on_timeout="forfeit")
    wait(seconds=1)

    with arrivals.receive_move():
        wait(seconds=8)
        ok(ada.play(game, "E4"))
        ok(ada.play(game, "F4"))
    wait(seconds=3)

    assert read_deadline(ada, game) == 13
    assert [entry["type"] for entry in ada.read_all(f"{game}/log", after=3)] == ["build"] * 2


@pytest.mark.parametrize("body", [b"not JSON", b'{"actions": [{"type": "undo"}]}'])
def test_a_move_that_waits_and_is_then_refused_earns_no_time(wait, start, ada, body):
    game = start(on_timeout="forfeit")

    with arrivals.receive_move():
        wait(seconds=6)
        assert ada.post(f"{game}/actions", content=body).is_client_error
    wait(seconds=0)

    assert ada.read(game)["end_reason"] == "timed_out"


def test_a_move_that_arrives_after_a_deadline_does_not_hold_it_up(wait, start, ada):
    game = start(on_timeout="forfeit")
    wait(seconds=4)
    wait.traveller.shift(2)

    with arrivals.receive_move():
        wait(seconds=0)

    assert ada.read(game)["end_reason"] == "timed_out"


@pytest.mark.parametrize("is_stored", [True, False])
def test_refusing_moves_is_an_outage_for_every_clock(wait, start, ada, is_stored):
    game, arrived_at = start(bank_seconds=60), timezone.now() + timedelta(seconds=3)
    wait(seconds=13)

    outages.note_refusal(arrived_at, retry_at=timezone.now())
    if is_stored:
        wait(seconds=0)
    ok(ada.play(game, *TURN, version=3))
    wait(seconds=0)

    assert read_bank(ada, game) == 60


def test_a_heartbeat_that_waits_for_the_database_stores_that_silence(wait, start, ada):
    game, stalls = start(), [timedelta(seconds=4.5)]

    def stall_once(execute, *statement):
        if stalls:
            wait.traveller.shift(stalls.pop())
        return execute(*statement)

    wait(seconds=1)
    wait.traveller.shift(timedelta(seconds=1))
    with connection.execute_wrapper(stall_once):
        outages.record_web_heartbeat()
    wait(seconds=0)

    assert (ada.read(game)["turn"]["number"], read_deadline(ada, game)) == (1, 5 + 5.5)
