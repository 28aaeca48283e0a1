import pytest

from tests.support.client import get_id, ok, refusal
from tests.support.locks import needs_row_locks, race
from tests.support.scenarios import finish, put, start
from tests.support.work import run_due_work


def list_running(player):
    return {game["id"] for game in player.read_all("/games") if game["status"] == "active"}


def test_starting_again_replaces_only_that_players_unfinished_game_of_it(backend, ada, bob):
    put(backend, "a"), put(backend, "a-2")
    done, other, bobs, old = finish(ada, "a"), start(ada, "a-2"), start(bob, "a"), start(ada, "a")

    new = start(ada, "a")

    games = (f"/games/{done['id']}", other, bobs, old, new)
    statuses = [backend.read(game)["status"] for game in games]
    assert statuses == ["finished", "active", "active", "aborted", "active"]


def test_a_game_that_waits_to_be_scored_keeps_its_stars(backend, ada):
    put(backend, "a")
    ada.finish_turn(played := start(ada, "a"))
    start(ada, "a"), run_due_work()
    assert ada.read(played)["stars"] == 3


def test_a_refused_start_replaces_nothing(backend, ada, settings):
    put(backend, "a")
    settings.KINGDOM_GAMES_PER_DAY = 1
    game = start(ada, "a")
    assert refusal(ada.post("/scenarios/a/games")) == (429, "rate_limited")
    assert list_running(ada) == {get_id(game)}


def test_a_repeated_start_replaces_neither_its_own_game_nor_a_later_one(backend, ada):
    def send():
        return ok(ada.post("/scenarios/a/games", headers={"Idempotency-Key": "k"}), 201)["id"]

    put(backend, "a")
    assert {send(), send()} == list_running(ada)
    later = start(ada, "a")
    send()
    assert list_running(ada) == {get_id(later)}


@needs_row_locks
@pytest.mark.django_db(transaction=True)
def test_starts_that_race_leave_one_game(backend, ada):
    put(backend, "a"), start(ada, "a")
    race(lambda: start(ada, "a"), lambda: start(ada, "a"))
    assert len(list_running(ada)) == 1


def test_the_end_of_a_game_names_its_scenario_and_stars(backend, ada, bob, game):
    put(backend, "a"), finish(ada, "a")
    ok(ada.post(f"{game}/resign")), run_due_work()

    events = backend.read("/events")["results"]

    told = [
        (e["type"], e["data"]["scenario"], e["data"]["stars"])
        for e in events
        if "stars" in e["data"]
    ]
    assert told == [("game.finished", "a", 3)]
