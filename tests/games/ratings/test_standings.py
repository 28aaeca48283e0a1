import pytest
from openskill.models import PlackettLuce

from games.models import Game, RatingChange
from tests.support import tasks
from tests.support.client import get_id, ok, refusal
from tests.support.work import run_due_work

RATED = {"rated": True, "turn_seconds": 600}


@pytest.mark.parametrize(
    ("other", "changes", "cause"),
    [
        ("bob", {"turn_seconds": None}, "clock"),
        ("bot:easy", {}, "humans"),
        ("bob", {"setup": {"cards": ["grass"]}}, "scripted"),
    ],
)
def test_what_cannot_be_rated_says_why(backend, ada, bob, other, changes, cause):
    response = backend.create_game("ada", other, **RATED | changes)

    assert refusal(response) == (400, "invalid_request")
    assert cause in response.json()["detail"]


def test_no_bot_joins_a_rated_table(backend, ada):
    assert refusal(backend.post(f"{backend.start_game('ada', None, **RATED)}/bots")) == (
        403,
        "forbidden",
    )


def test_a_scoring_task_delivered_twice_rates_a_forfeited_game_once(backend, ada, bob):
    game = backend.start_game("ada", "bob", **RATED)
    ok(ada.post(f"{game}/resign"))
    model = PlackettLuce()
    [loser], [winner] = model.rate([[model.rating()], [model.rating()]], ranks=[2, 1])

    for _ in range(2):
        tasks.score_game(Game.objects.get().pk)

    board = [
        (e["rank"], e["player"]["id"], e["mu"], e["sigma"], e["games"])
        for e in ada.read("/leaderboard")["results"]
    ]
    assert board == [(1, "bob", winner.mu, winner.sigma, 1), (2, "ada", loser.mu, loser.sigma, 1)]
    assert [ok(caller.post(f"{game}/rematch"))["rated"] for caller in (ada, backend)] == [
        False,
        False,
    ]


def test_statistics_count_every_finished_game_and_ratings_only_rated_ones(backend, ada, bob, game):
    second = backend.start_game("ada", "bob", setup={"goals": ["knights", "miners", "hermits"]})
    ok(backend.post(f"{backend.start_game('ada', 'bob')}/abort"))
    assert ada.read("/players/ada/stats") == {
        "games": 0,
        "wins": 0,
        "mean_gold": None,
        "goals": [],
        "rating": None,
    }
    ok(ada.play(game, "E4"))
    ok(bob.post(f"{game}/resign"))
    ok(ada.post(f"{second}/resign"))
    run_due_work()

    stats = bob.read("/players/ada/stats")

    assert [stats[name] for name in ("games", "wins", "mean_gold", "rating")] == [2, 1, 2.5, None]
    assert {"goal": "knights", "games": 2, "wins": 1, "mean_gold": 1.0} in stats["goals"]
    assert {"goal": "miners", "games": 1, "wins": 0, "mean_gold": 0.0} in stats["goals"]
    assert bob.query('{ stats(playerId: "ada") { meanGold } }') == {"stats": {"meanGold": 2.5}}
    assert ada.read("/leaderboard")["results"] == []


def test_a_finished_game_and_its_event_tell_each_seats_change(backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", **RATED)
    running = ada.read(game)
    ok(ada.post(f"{game}/resign"))
    run_due_work()

    ended = ada.read(game)

    assert (running["counted"], running["seats"][0]["rating_change"]) == (None, None)
    assert (ended["counted"], ended["not_counted_reason"]) == (True, None)
    assert [seat["rating_change"] for seat in ended["seats"]] == [-73, 138]
    assert ada.read(game, version=running["version"])["seats"] == running["seats"]
    event = backend.read("/events")["results"][-1]
    assert [seat["rating_change"] for seat in event["data"]["seats"]] == [-73, 138]
    ratings = [cy.read(f"/players/{name}/stats")["rating"] for name in ("ada", "bob")]
    assert [(rating["rating"], rating["rank"]) for rating in ratings] == [(927, 2), (1138, 1)]


def test_a_history_outlasts_its_games_and_names_them_to_their_player(backend, ada, bob, cy):
    games = [backend.start_game("ada", "bob", **RATED) for _ in range(2)]
    for loser, game in zip((ada, bob), games, strict=True):
        ok(loser.post(f"{game}/resign"))
        run_due_work()
    ok(backend.delete(games[0]), 204)

    newest, first = ada.read_all("/players/ada/ratings", limit=1)

    assert (first["rating"], first["change"], first["game"]) == (927, -73, get_id(games[0]))
    assert newest["rating"] == 927 + newest["change"] > 927
    assert [row["game"] for row in cy.read_all("/players/ada/ratings")] == [None, None]
    assert backend.read("/players/ada/export")["rating_changes"] == [first, newest]
    query = '{ ratingChanges(playerId: "ada", first: 1) { edges { node { change } } } }'
    assert ada.query(query)["ratingChanges"]["edges"] == [{"node": {"change": newest["change"]}}]


def test_an_erased_player_has_no_history_even_of_the_game_that_the_erasure_ends(backend, ada, bob):
    ok(ada.post(f"{backend.start_game('ada', 'bob', **RATED)}/resign"))
    run_due_work()
    backend.start_game("ada", "bob", **RATED)

    ok(backend.delete("/players/ada"), 204)
    run_due_work()

    assert [row.player.external_id for row in RatingChange.objects.all()] == ["bob", "bob"]


def test_a_record_against_another_player_is_for_those_two(backend, ada, bob, cy):
    for seats, loser in [("ada bob", ada), ("bob ada", ada), ("ada bob", bob), ("ada cy", cy)]:
        ok(loser.post(f"{backend.start_game(*seats.split())}/resign"))
    backend.start_game("ada", "bob")
    run_due_work()

    record = bob.read("/players/ada/stats", against="bob")["against"]

    assert [record[name] for name in ("games", "wins", "losses", "draws")] == [3, 1, 2, 0]
    query = '{ stats(playerId: "bob", against: "ada") { against { wins player { id } } } }'
    assert backend.query(query)["stats"]["against"] == {"wins": 2, "player": {"id": "ada"}}
    assert refusal(cy.get("/players/ada/stats?against=bob")) == (403, "forbidden")
    assert refusal(ada.get("/players/ada/stats?against=ada")) == (400, "invalid_request")
    assert refusal(ada.get("/players/ada/stats?against=zed")) == (404, "not_found")


def test_a_game_from_a_position_is_in_no_record_against_another_player(backend, ada, bob):
    start = [{"settlements": ["E4", "F4"]}, {"settlements": []}]
    for loser, setup in ((ada, {}), (bob, {"preset": "first_game", "start": start})):
        ok(loser.post(f"{backend.start_game('ada', 'bob', setup=setup)}/resign"))
    run_due_work()

    stats = ada.read("/players/ada/stats", against="bob")

    assert [(part["games"], part["wins"]) for part in (stats, stats["against"])] == [(1, 0)] * 2
