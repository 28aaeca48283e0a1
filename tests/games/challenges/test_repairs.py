"""Cancelling and disqualifying, in challenges and in tournaments."""

import pytest

from tests.support.client import ok, refusal
from tests.support.work import from_now, later, play_out, run_contests

ADA = {"player": "ada"}


@pytest.fixture
def deal(backend):
    body = {"bots": ["random"], "closes_at": from_now(hours=1)}
    return f"/challenges/{ok(backend.post('/challenges', json=body), 201)['id']}"


@pytest.fixture
def cup(backend, ada, bob):
    body = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60}
    path = f"/tournaments/{ok(backend.post('/tournaments', json=body), 201)['id']}"
    for player in (ada, bob):
        ok(player.post(f"{path}/join"))
    return path


def attempt(player, deal):
    return f"/games/{ok(player.post(f'{deal}/attempts'), 201)['id']}"


def read_ranks(caller, path):
    return [(row["rank"], row["player"]["id"]) for row in caller.read_all(path)]


def test_cancelling_a_challenge_aborts_its_games_and_takes_no_more(backend, ada, bob, deal):
    game = attempt(ada, deal)
    for _ in range(2):
        assert ok(backend.post(f"{deal}/cancel"))["status"] == "cancelled"
    assert refusal(bob.post(f"{deal}/attempts")) == (409, "challenge_not_open")
    with later(hours=2):
        run_contests()

    assert (ada.read(game)["status"], ada.read(deal)["status"]) == ("aborted", "cancelled")
    assert ada.read_all("/challenges", status="open") == []
    assert ada.read_all("/challenges", status="cancelled") == [ada.read(deal)]
    kinds = [event["type"] for event in backend.read("/events")["results"]]
    assert [kind for kind in kinds if kind.startswith("challenge.")] == ["challenge.cancelled"]


def test_a_disqualified_attempt_has_no_rank_whenever_it_ends(backend, ada, bob, cy, deal):
    game = attempt(ada, deal)
    ok(backend.post(f"{deal}/disqualify", json=ADA))
    play_out(ada, game)
    play_out(bob, attempt(bob, deal))

    assert read_ranks(bob, f"{deal}/leaderboard") == [(1, "bob")]
    own = ada.read(deal)["attempt"]
    assert (own["disqualified"], own["rank"]) == (True, None)
    assert refusal(backend.post(f"{deal}/disqualify", json={"player": "cy"})) == (404, "not_found")


def test_a_player_who_is_disqualified_before_the_start_cannot_come_back(backend, ada, cup):
    assert ok(backend.post(f"{cup}/disqualify", json=ADA))["players"] == 1
    ok(ada.post(f"{cup}/leave"))

    assert refusal(ada.post(f"{cup}/join")) == (403, "forbidden")


@pytest.mark.parametrize("has_ended", [False, True])
def test_a_tournament_goes_on_without_a_disqualified_player(backend, ada, bob, cup, has_ended):
    ok(backend.post(f"{cup}/start"))
    run_contests()
    [game] = ada.read_all("/games")
    if has_ended:
        ok(bob.post(f"/games/{game['id']}/resign"))
        run_contests()
        assert read_ranks(bob, f"{cup}/standings")[0] == (1, "ada")

    ok(backend.post(f"{cup}/disqualify", json=ADA))
    assert read_ranks(bob, f"{cup}/standings") == [(1, "bob")]
    run_contests()

    assert (bob.read(cup)["status"], read_ranks(bob, f"{cup}/standings")) == (
        "finished",
        [(1, "bob")],
    )
