from datetime import UTC, datetime

import pytest

from games.ladders.running import find_next_end
from games.models import LadderStanding
from tests.support.client import ok, pointers, refusal
from tests.support.work import (
    from_now,
    later,
    match_tickets,
    play_rated,
    run_contests,
    run_due_work,
)

BLITZ = {"name": "Blitz", "seats": 2, "turn_seconds": 86_400}
LADDER = "/ladders/blitz"


def enter(player):
    return player.post("/tickets", json={"ladder": "blitz"})


def match(*players):
    tickets = [ok(enter(player), 201)["id"] for player in players]
    with later(minutes=2):
        match_tickets()
    return f"/games/{players[0].read(f'/tickets/{tickets[0]}')['game']}"


def read_table(caller, **query):
    rows = caller.read_all("/leaderboard", ladder="blitz", **query)
    return [(row["rank"], row["player"]["id"]) for row in rows]


def list_endings(backend):
    events = backend.read("/events")["results"]
    return [(e["type"], e["data"]["season"]) for e in events if e["type"].startswith("ladder.")]


def test_a_ladder_matches_only_its_own_tickets_on_its_own_terms(backend, ada, bob, cy):
    ok(backend.put(LADDER, json=BLITZ | {"bank_seconds": 30}), 201)
    ok(cy.post("/tickets", json={"turn_seconds": 86_400, "bank_seconds": 30}), 201)
    assert ok(enter(ada), 201)["ladder"] == "blitz"
    match_tickets()
    assert [ladder["waiting"] for ladder in bob.read_all("/ladders")] == [1]

    game = bob.read(match(bob))

    assert {seat["player"]["id"] for seat in game["seats"]} == {"ada", "bob"}
    assert [game[name] for name in ("ladder", "season", "rated", "bank_seconds")] == [
        "blitz", 1, True, 30,
    ]  # fmt: skip
    assert bob.read(LADDER)["waiting"] == 0


def test_a_ladders_rating_starts_from_the_overall_one_with_more_doubt(backend, ada, bob, cy):
    for _ in range(3):
        play_rated(backend.start_game("ada", "cy", rated=True, turn_seconds=60), ada, cy)
    before = ada.read("/players/ada/stats")["rating"]
    ok(backend.put(LADDER, json=BLITZ), 201)
    assert (read_table(ada), ada.read(LADDER)["standing"]) == ([], None)

    play_rated(match(ada, bob), ada, bob)

    overall, own = ada.read("/players/ada/stats")["rating"], ada.read(LADDER)["standing"]
    assert (overall["games"], own["games"], own["rank"]) == (4, 1, 1)
    assert own["mu"] > overall["mu"] > before["mu"]
    assert own["sigma"] > overall["sigma"]
    assert read_table(cy) == [(1, "ada"), (2, "bob")]
    assert read_table(cy, players="bob") == read_table(bob, friends=True) == [(2, "bob")]
    assert read_table(cy, limit=1) == read_table(cy, around="bob") == read_table(cy)
    assert read_table(cy, min_games=2) == []
    assert [row["player"]["id"] for row in ada.read_all("/leaderboard")] == ["ada", "bob", "cy"]


def test_a_player_alone_reads_what_a_game_did_to_their_ladders_rating(backend, ada, bob, cy):
    play_rated(backend.start_game("ada", "cy", rated=True, turn_seconds=60), ada, cy)
    ok(backend.put(LADDER, json=BLITZ), 201)
    play_rated(match(ada, bob), ada, bob)
    before = ada.read(LADDER)["standing"]["rating"]

    play_rated(match(ada, bob), ada, bob)

    last, _, outside = ada.read_all("/players/ada/ratings")
    assert last["ladder_change"] == ada.read(LADDER)["standing"]["rating"] - before
    assert outside["ladder_change"] is None
    assert {row["ladder_change"] for row in bob.read_all("/players/ada/ratings")} == {None}


def test_an_unrated_ladder_has_a_clock_and_changes_no_rating(backend, ada, bob):
    ok(backend.put(LADDER, json=BLITZ | {"rated": False}), 201)
    play_rated(game := match(ada, bob), ada, bob)

    assert (ada.read(game)["rated"], ada.read(game)["turn_seconds"]) == (False, 86_400)
    assert read_table(ada) == ada.read_all("/leaderboard") == []


def test_a_season_ends_counts_its_running_games_and_then_freezes(backend, ada, bob, cy):
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(hours=1)}), 201)
    game, ticket = match(ada, bob), ok(enter(cy), 201)["id"]

    with later(hours=2):
        assert refusal(enter(ada)) == (409, "ladder_not_open")
        run_contests()
        assert cy.read(f"/tickets/{ticket}")["status"] == "cancelled"
        assert (ada.read(LADDER)["status"], list_endings(backend)) == ("closing", [])
        play_rated(game, bob, ada)
    with later(hours=3):
        run_contests()
        assert ada.read(LADDER)["status"] == "finished"
        assert list_endings(backend) == [("ladder.finished", 1)]
        ok(backend.delete("/players/bob"), 204)
        assert read_table(ada) == [(1, None), (2, "ada")]
        assert refusal(backend.post(f"{LADDER}/cancel")) == (409, "ladder_not_open")


@pytest.mark.parametrize("count", [1, 2])
def test_no_ticket_outlasts_the_end_even_if_no_worker_closed_the_season(backend, ada, bob, count):
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(minutes=1)}), 201)

    assert match(*(ada, bob)[:count]) == "/games/None"
    assert ada.read_all("/tickets")[0]["status"] == "cancelled"


def test_a_monthly_ladder_starts_afresh_and_keeps_its_old_table(backend, ada, bob):
    request = BLITZ | {"ends_at": from_now(hours=1), "repeats_monthly": True}
    first = ok(backend.put(LADDER, json=request), 201)
    play_rated(match(ada, bob), ada, bob)

    with later(hours=2):
        run_contests()
        second = ada.read(LADDER)
        assert (second["season"], second["status"], second["standing"]) == (2, "open", None)
        assert second["starts_at"] == first["ends_at"] < second["ends_at"]
        assert ok(backend.put(LADDER, json=request)) == second
        assert (read_table(ada), read_table(ada, season=1)) == ([], [(1, "ada"), (2, "bob")])
        assert ada.read_all("/ladders") == [second]

        ok(backend.post(f"{LADDER}/disqualify", json={"player": "ada", "season": 1}))
        assert read_table(ada, season=1) == [(1, "bob")]
        ok(enter(ada), 201)


@pytest.mark.parametrize(
    ("now", "end"),
    [
        ((2027, 1, 5), (2027, 1, 31)),
        ((2027, 1, 31), (2027, 2, 28)),
        ((2027, 2, 28), (2027, 3, 31)),
        ((2027, 12, 31), (2028, 1, 31)),
        ((2028, 2, 1), (2028, 2, 29)),
    ],
)
def test_a_short_month_does_not_move_later_ends(now, end):
    first = datetime(2027, 1, 31, tzinfo=UTC)

    assert find_next_end(first, datetime(*now, tzinfo=UTC)) == datetime(*end, tzinfo=UTC)


def test_a_ban_hides_a_player_until_it_is_lifted_and_a_disqualification_for_good(backend, ada, bob):
    ok(backend.put(LADDER, json=BLITZ), 201)
    play_rated(match(ada, bob), ada, bob)
    ok(backend.put("/players/ada/ban"), 204)
    assert read_table(bob) == [(1, "bob")]
    ok(backend.delete("/players/ada/ban"), 204)
    assert read_table(bob) == [(1, "ada"), (2, "bob")]

    running = match(ada, bob)
    for _ in range(2):
        ok(backend.post(f"{LADDER}/disqualify", json={"player": "ada"}))
    play_rated(running, ada, bob)

    assert read_table(bob) == [(1, "bob")]
    assert (refusal(enter(ada)), ada.read(LADDER)["standing"]["rank"]) == ((403, "forbidden"), None)
    assert [e["type"] for e in ada.read("/events")["results"]].count("player.disqualified") == 1


@pytest.mark.parametrize(("hours", "table"), [(3, [(1, "ada"), (2, "bob")]), (None, [(1, "bob")])])
def test_only_a_ban_for_good_costs_a_place_in_the_final_table(backend, ada, bob, hours, table):
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(hours=1)}), 201)
    play_rated(match(ada, bob), ada, bob)
    ok(backend.put("/players/ada/ban", json={"until": hours and from_now(hours=hours)}), 204)

    with later(hours=2):
        run_contests()

    assert (backend.read(LADDER)["status"], read_table(backend)) == ("finished", table)


def test_a_change_in_a_short_month_does_not_move_later_ends(backend, time_machine):
    monthly = BLITZ | {"repeats_monthly": True}
    time_machine.move_to(datetime(2030, 2, 2, tzinfo=UTC))
    first = ok(backend.put(LADDER, json=monthly | {"ends_at": "2030-01-31T12:00:00Z"}), 201)
    ok(backend.put(LADDER, json=monthly | {"name": "New", "ends_at": first["ends_at"]}))

    time_machine.move_to(datetime(2030, 3, 2, tzinfo=UTC))
    run_contests()

    assert backend.read(LADDER)["ends_at"] == "2030-03-31T12:00:00Z"


def test_a_cancelled_season_takes_no_more_results(backend, ada, bob):
    ok(backend.put(LADDER, json=BLITZ), 201)
    game = match(ada, bob)
    for _ in range(2):
        assert ok(backend.post(f"{LADDER}/cancel"))["status"] == "cancelled"
    play_rated(game, ada, bob)
    run_due_work()

    assert list_endings(backend) == [("ladder.cancelled", 1)]
    assert not LadderStanding.objects.filter(rating__isnull=False).exists()
    assert ok(backend.put(LADDER, json=BLITZ), 201)["season"] == 2


def test_new_terms_cancel_waiting_tickets_and_a_new_name_does_not(backend, ada):
    ok(backend.put(LADDER, json=BLITZ), 201)
    ok(enter(ada), 201)

    assert ok(backend.put(LADDER, json=BLITZ | {"name": "Slow"}))["waiting"] == 1
    assert ok(backend.put(LADDER, json=BLITZ | {"seats": 3}))["waiting"] == 0


def test_what_is_refused(backend, ada, sign_up, settings):
    assert refusal(enter(ada)) == refusal(ada.get(LADDER)) == (404, "not_found")
    assert pointers(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(hours=-1)})) == [
        "/ends_at"
    ]
    for wrong in ({"repeats_monthly": True}, {"expansions": ["nomads"]}, {"seats": 6}):
        assert backend.put(LADDER, json=BLITZ | wrong).is_client_error
    ok(backend.put(LADDER, json=BLITZ | {"starts_at": from_now(hours=1)}), 201)
    assert refusal(enter(ada)) == (409, "ladder_not_open")
    ok(backend.put(LADDER, json=BLITZ))
    assert refusal(enter(sign_up())) == (403, "forbidden")
    assert ada.post("/tickets", json={"ladder": "blitz", "turn_seconds": 5}).status_code == 400
    settings.KINGDOM_MAX_CONTESTS = 1
    assert refusal(backend.put("/ladders/other", json=BLITZ)) == (409, "quota_reached")


def test_a_ticket_may_name_its_ladders_seats_or_the_default(backend, ada):
    ok(backend.put(LADDER, json=BLITZ | {"seats": 3}), 201)

    default, same, other = (
        ada.post("/tickets", json={"ladder": "blitz", "seats": seats}) for seats in (2, 3, 4)
    )

    assert ok(default, 201)["seats"] == ok(same, 201)["seats"] == 3
    assert (refusal(other), pointers(other)) == ((400, "invalid_request"), ["/seats"])


def test_graphql_enters_a_ladder_and_reads_it(backend, ada):
    ok(backend.put(LADDER, json=BLITZ | {"seats": 3}), 201)

    ticket = ada.query('mutation { createTicket(input: {ladder: "blitz"}) { seats ladder } }')
    seen = ada.query(
        '{ ladder(slug: "blitz") { waiting } leaderboard(ladder: "blitz") { totalCount } }'
    )

    assert ticket == {"createTicket": {"seats": 3, "ladder": "blitz"}}
    assert seen == {"ladder": {"waiting": 1}, "leaderboard": {"totalCount": 0}}
