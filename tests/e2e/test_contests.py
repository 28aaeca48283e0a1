"""Challenges and tournaments, run by the real scheduler and worker."""

from tests.e2e.racing import race
from tests.support.client import Api, ok, play_to_the_end, wait_for
from tests.support.work import from_now


def test_the_demo_app_has_a_daily_challenge_that_ranks_a_player(server):
    demo = Api(server.origin).using(server.find_secrets()[0])
    ada = demo.add_player("daily-ada")
    [*_, daily] = wait_for(lambda: ada.read("/challenges", status="open")["results"])
    path = f"/challenges/{daily['id']}"

    answers = race(lambda _: ada.post(f"{path}/attempts"), 4)
    [game_id] = {answer.json()["id"] for answer in answers}
    play_to_the_end(ada, f"/games/{game_id}")

    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 201]
    assert [row["game"] for row in ada.read(f"{path}/leaderboard")["results"]] == [game_id]


def test_a_challenge_closes_by_itself_with_par(backend):
    wanted = {"bots": ["easy"], "closes_at": from_now(seconds=2)}
    path = "/challenges/" + ok(backend.post("/challenges", json=wanted), 201)["id"]

    wait_for(lambda: backend.read(path)["status"] == "closed")

    par = backend.read(f"{path}/leaderboard")["par"]
    assert [seat["bot"] for seat in backend.read(f"/games/{par['game']}")["seats"]] == [
        "expert",
        "easy",
    ]


def test_a_crowd_fills_a_tournament_exactly_and_it_runs_by_itself(backend, add_player):
    wanted = {"name": "Cup", "seats": 2, "rounds": 2, "turn_seconds": 600, "max_players": 2}
    made = ok(backend.post("/tournaments", json=wanted), 201)["id"]
    path, players = f"/tournaments/{made}", [add_player()[1] for _ in range(4)]

    joins = race(lambda number: players[number].post(f"{path}/join").status_code, 4)
    ok(backend.post(f"{path}/start"))
    for _ in range(2):
        [game] = wait_for(lambda: backend.read_all("/games", tournament=made, status="active"))
        ok(players[joins.index(200)].post(f"/games/{game['id']}/resign"))
    wait_for(lambda: backend.read(path)["status"] == "finished")

    assert sorted(joins) == [200, 200, 409, 409]
    assert [row["points"] for row in backend.read_all(f"{path}/standings")] == [24, 0]


def test_a_season_that_ends_amid_a_crowd_leaves_no_ticket_and_no_game_behind(backend, add_player):
    terms = {"name": "Rush", "seats": 2, "turn_seconds": 600}
    players = [add_player()[1] for _ in range(8)]
    puts = race(lambda _: backend.put("/ladders/rush", json=terms).status_code, 4)

    def enter_or_end(number):
        if number == len(players):
            return backend.post("/ladders/rush/end", json={"season": 1})
        return players[number].post("/tickets", json={"ladder": "rush"})

    answers = race(enter_or_end, len(players) + 1)

    def has_finished():
        running = [g for g in backend.read_all("/games", status="active") if g["ladder"] == "rush"]
        for game in running:
            ok(backend.post(f"/games/{game['id']}/abort"))
        ladder = backend.read("/ladders/rush")
        return (ladder["status"], ladder["waiting"]) == ("finished", 0)

    wait_for(has_finished)
    assert sorted(puts) == [200, 200, 200, 201]
    assert {answer.status_code for answer in answers} <= {200, 201, 409}
    assert "rush" not in [game["ladder"] for game in backend.read_all("/games", status="active")]


def test_a_ban_ends_by_itself(backend, add_player):
    name, player = add_player()

    ok(backend.put(f"/players/{name}/ban", json={"until": from_now(seconds=5)}), 204)

    assert wait_for(lambda: player.get("/me").is_success)
