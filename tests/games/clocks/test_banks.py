"""Time banks, vacations, and the look at a table before one joins it."""

from tests.games.clocks.conftest import beat, read_deadline
from tests.support.client import ok, pick_action, refusal
from tests.support.work import from_now, match_tickets, run_contests, run_due_work

DAY = 24 * 3600
CLOCK = {"turn_seconds": 100, "bank_seconds": 300}


def read_banks(viewer, game):
    return [seat["bank_seconds"] for seat in viewer.read(game)["seats"]]


def test_a_slow_turn_draws_on_the_bank_whatever_is_undone(wait, backend, ada, bob):
    game = backend.start_game("ada", "bob", **CLOCK)
    wait(seconds=130)
    ok(ada.play(game, pick_action(ada.read(game))))
    wait(seconds=20)
    ok(ada.play(game, "undo"))
    ada.finish_turn(game)
    wait(seconds=99)
    bob.finish_turn(game)

    assert (read_banks(ada, game), read_deadline(ada, game)) == ([250, 300], 249 + 350)


def test_a_turn_times_out_only_when_both_are_used_up(wait, backend, ada, bob):
    game = backend.start_game("ada", "bob", **CLOCK)

    wait(seconds=399)
    assert ada.read(game)["turn"]["seat"] == 0
    wait(seconds=2)

    assert (ada.read(game)["turn"]["seat"], read_banks(ada, game)) == (1, [0, 300])


def test_a_bank_pays_for_no_pause_and_no_outage(wait, backend, ada, bob):
    game = backend.start_game("ada", "bob", **CLOCK)
    wait(seconds=110)
    ok(backend.patch("/app", json={"clocks_paused": True}))
    wait(seconds=1000)
    ok(backend.patch("/app", json={"clocks_paused": False}))
    wait(seconds=10)
    wait(seconds=500, web_is_up=False)
    ada.finish_turn(game)
    beat()
    wait(seconds=1)

    assert read_banks(ada, game) == [280, 300]


def test_tickets_tournaments_and_rematches_have_banks(backend, ada, bob, cy):
    tickets = [
        ok(p.post("/tickets", json=c), 201)
        for p, c in ((cy, {"turn_seconds": 100}), (ada, CLOCK), (bob, CLOCK))
    ]
    match_tickets()
    matched = "/games/" + ada.read(f"/tickets/{tickets[1]['id']}")["game"]
    ok(ada.post(f"{matched}/resign"))
    run_due_work()
    ok(ada.post(f"{matched}/rematch"))
    cup = ok(backend.post("/tournaments", json={"name": "C", "seats": 2, "rounds": 1} | CLOCK), 201)
    for caller, step in ((ada, "join"), (bob, "join"), (backend, "start")):
        ok(caller.post(f"/tournaments/{cup['id']}/{step}"))
    run_contests()

    assert [game["bank_seconds"] for game in bob.read_all("/games")] == [300] * 3
    assert refusal(ada.create_game("ada", None, bank_seconds=5)) == (400, "invalid_request")


def test_a_vacation_stops_only_long_clocks_outside_tournaments(wait, backend, ada, bob):
    long, short = (backend.start_game("ada", "bob", turn_seconds=s) for s in (DAY, DAY - 1))
    cup = {"name": "C", "seats": 2, "rounds": 1, "turn_seconds": DAY}
    cup = "/tournaments/" + ok(backend.post("/tournaments", json=cup), 201)["id"]
    for caller, step in ((ada, "join"), (bob, "join"), (backend, "start")):
        ok(caller.post(f"{cup}/{step}"))
    run_contests()
    [contest] = (
        f"/games/{game['id']}" for game in ada.read_all("/games") if game.get("tournament")
    )

    for player in (ada, bob):
        ok(player.put("/me/vacation", json={"until": from_now(days=10)}))
    wait(seconds=1)

    assert [read_deadline(bob, game) for game in (long, short, contest)] == [11 * DAY, DAY - 1, DAY]
    shown = [bob.read(game)["seats"][0]["vacation_until"] for game in (long, short)]
    assert shown == ["2030-01-11T00:00:00Z", None]


def test_a_vacation_stops_no_clock_once_the_games_season_is_closing(wait, backend, ada, bob):
    season = {"name": "L", "seats": 2, "turn_seconds": DAY, "ends_at": from_now(days=3)}
    ok(backend.put("/ladders/league", json=season), 201)
    for player in (ada, bob):
        ticket = ok(player.post("/tickets", json={"ladder": "league"}), 201)
    match_tickets()
    game = "/games/" + bob.read(f"/tickets/{ticket['id']}")["game"]

    for player in (ada, bob):
        ok(player.put("/me/vacation", json={"until": from_now(days=20)}))
    wait(seconds=0)

    assert read_deadline(ada, game) == 4 * DAY


def test_coming_back_early_starts_the_clock_and_saves_the_days(wait, backend, ada, bob):
    game = backend.start_game("bob", "ada", turn_seconds=DAY, bank_seconds=60)
    ok(ada.put("/me/vacation", json={"until": from_now(days=20)}))
    bob.finish_turn(game)
    wait(days=5)

    ok(ada.delete("/me/vacation"), 204)
    wait(seconds=0)

    assert read_deadline(ada, game) == 6 * DAY + 60
    assert ada.read("/me/vacation") == {"until": None, "seconds_left": 25 * DAY}
    assert refusal(ada.put("/me/vacation", json={"until": from_now(days=26)})) == (
        409,
        "quota_reached",
    )
    ok(backend.patch("/app", json={"vacation_days": 31}))
    ok(ada.put("/me/vacation", json={"until": from_now(days=26)}))
    assert refusal(ada.put("/me/vacation", json={"until": from_now(days=-1)})) == (
        400,
        "invalid_request",
    )


def test_an_invite_shows_its_table(ada, bob, cy):
    table = ok(ada.create_game("ada", None, **CLOCK), 201)
    path = f"/invites/{table['invite_code'].lower()}"
    ok(ada.put("/me/blocks/cy"), 204)

    invite = bob.read(path)

    assert (invite["game"], invite["host"]["name"], invite["expansions"]) == (
        table["id"],
        "Ada",
        [],
    )
    assert invite.items() >= CLOCK.items()
    assert [seat["status"] for seat in invite["seats"]] == ["seated", "open"]
    assert refusal(cy.get(path)) == (403, "forbidden")
    ok(bob.post(f"{path}/join"))
    assert refusal(bob.get(path)) == (409, "game_not_active")
