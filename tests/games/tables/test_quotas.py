"""What a player can't end by playing people takes none of their room, and has a cap of its own."""

import pytest

from tests.support.client import ok, refusal
from tests.support.scenarios import finish, put, start
from tests.support.work import from_now, later, match_tickets

FULL = (409, "quota_reached")
DAY = 24 * 60 * 60


def retry(player, game):
    return player.post(f"/games/{game['id']}/retry", json={"version": 3})


@pytest.mark.slow
def test_a_guest_who_restarts_and_retries_lessons_can_still_play_people(backend, sign_up, bob):
    gus = sign_up()
    put(backend, "a")
    done = finish(gus, "a")
    for number in range(6):
        put(backend, f"level-{number}")
        start(gus, "a"), start(gus, f"level-{number}"), ok(retry(gus, done), 201)

    ticket = ok(gus.post("/tickets"), 201)["id"]
    ok(bob.post("/tickets"), 201), match_tickets()

    assert gus.read(f"/tickets/{ticket}")["status"] == "matched"


def test_scenarios_and_retries_have_a_cap_of_their_own(backend, ada, bob, settings):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 2
    put(backend, "a"), put(backend, "b")
    done = finish(ada, "a")
    backend.start_game("ada", "bob"), backend.start_game("ada", "bob")
    start(ada, "a"), ok(retry(ada, done), 201)

    assert refusal(ada.post("/scenarios/b/games")) == refusal(retry(ada, done)) == FULL
    start(ada, "a")


def test_a_day_of_scenarios_and_retries_leaves_the_days_games(backend, ada, settings):
    settings.KINGDOM_GAMES_PER_DAY = 2
    put(backend, "a")
    ok(retry(ada, finish(ada, "a")), 201)

    assert refusal(ada.post("/scenarios/a/games")) == (429, "rate_limited")
    ok(ada.post("/tickets"), 201)


@pytest.mark.parametrize("clock", [DAY, None])
def test_a_game_takes_no_room_while_an_opponent_is_away(backend, ada, bob, cy, settings, clock):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1
    backend.start_game("ada", "bob", turn_seconds=clock)
    assert refusal(ada.post("/tickets")) == FULL

    ok(bob.put("/me/vacation", json={"until": from_now(hours=2)}))

    assert refusal(bob.post("/tickets")) == FULL
    with later(hours=3):
        assert refusal(ada.post("/tickets")) == FULL
    ticket = ok(ada.post("/tickets"), 201)["id"]
    ok(cy.post("/tickets"), 201), match_tickets()
    assert ada.read(f"/tickets/{ticket}")["status"] == "matched"


def test_an_opponent_who_has_left_frees_no_room(backend, ada, bob, cy, settings):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1
    ok(bob.post(f"{backend.start_game('ada', 'bob', 'cy', turn_seconds=DAY)}/resign"))
    ok(bob.put("/me/vacation", json={"until": from_now(days=2)}))
    assert refusal(ada.post("/tickets")) == FULL


def test_two_players_who_stay_away_cannot_pile_up_games(backend, ada, bob, settings):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 2
    for player in (ada, bob):
        ok(player.put("/me/vacation", json={"until": from_now(days=2)}))

    answers = [backend.create_game("ada", "bob", turn_seconds=DAY) for _ in range(5)]

    assert [answer.status_code for answer in answers] == [201, 201, 201, 201, 409]
