"""What voiding takes out of the statistics, whom it tells, and reaching a cheat who has left."""

import pytest
from django.apps import apps
from django.db.migrations.loader import MigrationLoader

from games.models import LadderStanding, RatingChange, Standing
from tests.support import tasks
from tests.support.client import get_id, ok, refusal
from tests.support.work import (
    from_now,
    later,
    match_tickets,
    play_rated,
    run_contests,
    run_due_work,
    run_moderation,
)

RATED = {"rated": True, "turn_seconds": 60}
TERMS = {"name": "One", "seats": 2, "turn_seconds": 60}


def void(backend, name):
    ok(backend.post(f"/players/{name}/void_games"), 202)
    run_moderation()


def read_totals(player, name):
    stats = player.read(f"/players/{name}/stats")
    return stats | {"rating": stats["rating"]["games"]}


def list_events(caller, kind):
    return [event["data"] for event in caller.read_all("/events") if event["type"] == kind]


def leave_banned(backend):
    ok(backend.put("/players/ada/ban"), 204)
    ok(backend.delete("/players/ada"), 204)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_voided_game_leaves_the_statistics_once_and_its_opponent_is_told_once(
    backend, ada, bob, cy, is_deleted
):
    play_rated(backend.start_game("bob", "cy", **RATED), bob, cy)
    before = read_totals(bob, "bob")
    play_rated(game := backend.start_game("ada", "bob", **RATED), ada, bob)
    if is_deleted:
        ok(backend.delete(game), 204)

    for _ in range(2):
        void(backend, "ada")

    assert read_totals(bob, "bob") == before
    assert read_totals(bob, "ada") == {
        "games": 0,
        "wins": 0,
        "mean_gold": None,
        "goals": [],
        "rating": 0,
    }
    assert bob.read("/players/bob/stats", against="ada")["against"]["games"] == 0
    told = [(None if is_deleted else get_id(game), ["bob"])]
    for reader, expected in ((bob, told), (backend, told), (ada, []), (cy, [])):
        assert [(e["game"], e["players"]) for e in list_events(reader, "game.voided")] == expected


def test_the_game_of_two_cheats_leaves_the_statistics_once(backend, ada, bob, cy):
    play_rated(backend.start_game("bob", "cy", turn_seconds=60), bob, cy)
    play_rated(backend.start_game("ada", "bob", **RATED), ada, bob)

    for name in ("ada", "bob"):
        void(backend, name)

    totals = read_totals(bob, "bob")
    assert (totals["games"], totals["wins"], totals["rating"]) == (1, 1, 0)


def test_a_rated_game_that_changed_no_rating_is_voided_too(backend, ada, bob):
    for player in (ada, bob):
        ok(player.post("/tickets", json={"turn_seconds": 60}), 201)
    match_tickets()
    ok(bob.post(f"/games/{bob.read_all('/games')[0]['id']}/resign"))
    run_due_work()

    void(backend, "ada")

    assert ada.read("/players/ada/stats")["wins"] == 0


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize("api", ["REST", "GraphQL"])
def test_a_banned_cheat_who_has_left_is_voided_under_the_old_id(backend, ada, bob, api, is_deleted):
    play_rated(game := backend.start_game("ada", "bob", **RATED), ada, bob)
    leave_banned(backend)
    if is_deleted:
        ok(backend.delete(game), 204)

    with later(days=29):
        tasks.prune()
        if api == "REST":
            ok(backend.post("/players/ada/void_games"), 202)
        else:
            backend.query('mutation { voidGames(playerId: "ada") }')
        run_moderation()

    stats = bob.read("/players/bob/stats")
    assert (stats["rating"]["rating"], stats["games"]) == (1000, 0)


@pytest.mark.parametrize("is_back", [False, True])
def test_leaving_before_the_ban_or_coming_back_under_the_id_does_not_help(
    backend, ada, bob, is_back
):
    play_rated(backend.start_game("ada", "bob", **RATED), ada, bob)
    ok(backend.delete("/players/ada"), 204)
    if is_back:
        backend.add_player("ada")

    void(backend, "ada")

    assert bob.read("/players/bob/stats")["rating"]["rating"] == 1000


def test_an_old_id_works_in_its_own_app_and_for_30_days(backend, stranger, ada, bob):
    play_rated(backend.start_game("ada", "bob", **RATED), ada, bob)
    leave_banned(backend)

    assert refusal(stranger.post("/players/ada/void_games")) == (404, "not_found")
    with later(days=31):
        assert refusal(backend.post("/players/ada/void_games")) == (404, "not_found")
        tasks.prune()
    assert [row.player.external_id for row in RatingChange.objects.all()] == ["bob"]


def test_a_cheat_who_has_left_is_disqualified_from_a_final_table(backend, ada, bob):
    ok(backend.put("/ladders/one", json=TERMS | {"ends_at": from_now(hours=1)}), 201)
    for player in (ada, bob):
        ok(player.post("/tickets", json={"ladder": "one"}), 201)
    match_tickets()
    play_rated(f"/games/{ada.read_all('/games')[0]['id']}", ada, bob)
    with later(hours=2):
        run_contests()
    leave_banned(backend)

    ok(backend.post("/ladders/one/disqualify", json={"player": "ada"}))

    table = bob.read_all("/leaderboard", ladder="one")
    assert [(row["rank"], row["player"]["id"]) for row in table] == [(1, "bob")]
    assert [event["player"] for event in list_events(backend, "player.disqualified")] == ["ada"]


@pytest.mark.parametrize("is_back", [False, True])
def test_a_cheat_who_has_left_is_disqualified_from_a_tournament(backend, ada, bob, is_back):
    cup = "/tournaments/" + ok(backend.post("/tournaments", json=TERMS | {"rounds": 1}), 201)["id"]
    for player in (ada, bob):
        ok(player.post(f"{cup}/join"))
    ok(backend.post(f"{cup}/start"))
    run_contests()
    ok(bob.post(f"/games/{bob.read_all('/games')[0]['id']}/resign"))
    run_contests()
    ok(backend.delete("/players/ada"), 204)
    if is_back:
        backend.add_player("ada")

    for _ in range(2):
        ok(backend.post(f"{cup}/disqualify", json={"player": "ada"}))

    assert [(s["rank"], s["player"]["id"]) for s in bob.read_all(f"{cup}/standings")] == [
        (1, "bob")
    ]
    assert [event["player"] for event in list_events(backend, "player.disqualified")] == ["ada"]


def test_a_cheat_who_has_left_is_disqualified_from_a_challenge(backend, ada):
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    challenge = "/challenges/" + ok(backend.post("/challenges", json=deal), 201)["id"]
    ok(ada.post(f"{challenge}/attempts"), 201)
    leave_banned(backend)

    answers = [backend.post(f"{challenge}/disqualify", json={"player": p}) for p in ("ada", "zed")]

    assert [answer.status_code for answer in answers] == [200, 404]
    assert backend.read(f"{challenge}/leaderboard")["results"] == []


def test_upgrading_takes_games_that_were_voided_earlier_out_of_the_totals(backend, ada, bob, cy):
    ok(backend.put("/ladders/one", json=TERMS), 201)
    for pair in ((bob, cy), (ada, bob)):
        for player in pair:
            ok(player.post("/tickets", json={"ladder": "one"}), 201)
        with later(minutes=2):
            match_tickets()
        play_rated(f"/games/{bob.read_all('/games', status='active')[0]['id']}", *pair)
    stored = [*Standing.objects.all(), *LadderStanding.objects.all()]
    void(backend, "ada")

    def read():
        return read_totals(bob, "ada"), read_totals(bob, "bob"), bob.read("/ladders/one")

    expected = read()
    for row in stored:
        row.save(update_fields={"rated_games", "tallies"} & vars(row).keys())
    assert read() != expected

    migration = MigrationLoader(None).get_migration_by_prefix("games", "0048")
    for operation in migration.operations:
        operation.code(apps, None)

    assert read() == expected
