"""Each way in which a rating could be had without earning it."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from games.accounts.apps import prepare_first_start
from games.models import Game, Standing
from games.operations import interventions
from tests.support.client import get_id, ok, pick_action, refusal
from tests.support.work import check_clocks, later, match_tickets, run_contests, run_due_work

RATED = {"rated": True, "turn_seconds": 600}


def match(*players, **wanted):
    """The path of their matched game, or None if they were not matched."""
    wanted = {"turn_seconds": 600, "seats": len(players)} | wanted
    tickets = [ok(player.post("/tickets", json=wanted), 201)["id"] for player in players]
    match_tickets()
    [game, *_] = [
        ok(p.delete(f"/tickets/{t}"))["game"] for p, t in zip(players, tickets, strict=True)
    ]
    return game and f"/games/{game}"


def play_turns(game, players, count):
    for _ in range(count):
        next(player for player in players if player.read(game)["legal"]).finish_turn(game)


def resign(player, game):
    ok(player.post(f"{game}/resign"))
    run_due_work()
    return player.read(game)


def find_wait(player):
    ticket = ok(player.post("/tickets"), 201)
    ok(player.delete(f"/tickets/{ticket['id']}"))
    until = ticket["held_until"]
    return (
        round((datetime.fromisoformat(until) - timezone.now()).total_seconds(), -1) if until else 0
    )


@pytest.mark.parametrize(
    ("turns", "reason"), [(0, "too_few_turns"), (3, "too_few_turns"), (4, None)]
)
def test_a_matched_game_counts_once_each_seat_has_ended_two_turns(ada, bob, turns, reason):
    game = match(ada, bob)
    play_turns(game, (ada, bob), turns)

    ended = resign(ada, game)

    assert (ended["rated"], ended["counted"]) == (True, reason is None)
    assert ended["not_counted_reason"] == reason
    assert len(ada.read("/leaderboard")["results"]) == (0 if reason else 2)
    assert (find_wait(ada), find_wait(bob)) == (60 if reason else 0, 0)


def test_when_nobody_shows_up_nobody_gains_and_both_wait(ada, bob):
    game = match(ada, bob)

    for minutes in range(11, 66, 11):
        with later(minutes=minutes):
            check_clocks()
            waits = find_wait(ada), find_wait(bob)

    assert (ada.read(game)["not_counted_reason"], waits) == ("too_few_turns", (60, 60))


def test_giving_up_on_a_no_show_is_no_walkout(ada, bob):
    game = match(ada, bob)
    absent, present = (ada, bob) if ada.read(game)["legal"] else (bob, ada)

    with later(minutes=11):
        check_clocks()
        resign(present, game)

        assert (find_wait(absent), find_wait(present)) == (60, 0)


def test_each_walkout_doubles_the_wait_until_a_month_has_passed(backend, ada, bob):
    waits = []
    for days in (0, 1, 2, 33):
        with later(days=days):
            resign(ada, match(ada, bob))
            waits.append(find_wait(ada))
            assert match(ada, bob) is None

    assert waits == [60, 120, 240, 60]
    assert backend.read("/players/ada/export")["walkouts"] == 1


def test_a_walkout_cannot_slip_into_a_match_before_it_is_scored(ada, bob, cy):
    ok(ada.post(f"{match(ada, bob)}/resign"))

    assert match(ada, cy) is None


def test_leaving_bots_costs_no_wait(ada):
    resign(ada, match(ada, seats=2, bots_after_seconds=0))

    assert find_wait(ada) == 0


def test_only_a_few_games_of_one_pair_count_in_a_day(ada, bob, cy, settings):
    settings.KINGDOM_RATED_GAMES_PER_PAIR = 2

    def play(other):
        Standing.objects.update(mu=25)
        game = match(ada, other)
        play_turns(game, (ada, other), 4)
        return resign(other, game)["not_counted_reason"]

    assert [play(other) for other in (bob, bob, bob, cy)] == [None, None, "pair_limit", None]
    with later(hours=25):
        assert play(bob) is None


@pytest.mark.parametrize("mu", [25, 5])
def test_a_seat_that_resigned_never_gains(backend, ada, bob, cy, mu):
    first = backend.start_game("bob", "cy", **RATED)
    resign(bob, first)
    Standing.objects.filter(player__external_id="bob").update(mu=mu, sigma=8)
    Standing.objects.filter(player__external_id="cy").update(mu=60)
    game = backend.start_game("ada", "bob", "cy", **RATED)
    resign(ada, game)

    changes = [seat["rating_change"] for seat in resign(bob, game)["seats"]]

    assert changes[0] < 0
    assert changes[1] <= 0
    assert Standing.objects.get(player__external_id="bob").mu <= mu


def test_a_seat_that_an_operator_gave_to_a_bot_leaves_the_game_unrated(backend, ada, bob):
    game = backend.start_game("ada", "bob", **RATED)
    interventions.hand_to_bot(Game.objects.get(public_id=get_id(game)), 1, "easy")

    assert resign(ada, game)["not_counted_reason"] == "handed_to_bot"
    assert ada.read("/leaderboard")["results"] == []


def test_an_unrated_and_an_aborted_game_say_so(backend, ada, game):
    aborted = ok(backend.post(f"{backend.start_game('ada', 'bob', **RATED)}/abort"))

    assert (aborted["counted"], aborted["not_counted_reason"]) == (False, "aborted")
    assert resign(ada, game)["not_counted_reason"] == "unrated"


def test_an_app_can_keep_guests_out_of_rated_games(backend, ada, sign_up):
    gus, hal = sign_up(), sign_up()
    assert ok(backend.patch("/app", json={"guests_in_rated_games": False}))
    table = backend.start_game("ada", None, visibility="public", **RATED)

    assert refusal(gus.post(f"{table}/join")) == (403, "forbidden")
    assert refusal(backend.create_game("ada", gus.id, **RATED)) == (403, "forbidden")
    assert match(ada, gus) is None
    assert gus.read(match(gus, hal))["rated"] is False


def test_a_pair_has_one_running_matched_game(ada, bob, cy):
    game = match(ada, bob)

    assert match(ada, bob) is None
    assert match(ada, cy)
    resign(bob, game)
    with later(minutes=2):
        assert match(ada, bob)


def test_a_player_has_one_matched_game_with_a_short_clock(backend, ada, bob, cy):
    for seconds, other in ((60, bob), (599, cy)):
        for player in (ada, other):
            ok(player.post("/tickets", json={"turn_seconds": seconds}), 201)

    match_tickets()

    assert len(ada.read("/games")["results"]) == 1
    assert match(ada, backend.add_player("dee"), turn_seconds=600)


def test_tickets_match_within_their_pool(ada, bob, cy):
    for player, pool in ((ada, " EU "), (bob, None), (cy, "eu")):
        ok(player.post("/tickets", json={"pool": pool}), 201)

    match_tickets()

    query = "{ tickets { edges { node { status pool heldUntil } } } }"
    tickets = [player.query(query)["tickets"]["edges"][0]["node"] for player in (ada, bob)]
    assert [list(t.values()) for t in tickets] == [["MATCHED", "eu", None], ["WAITING", None, None]]
    assert refusal(ada.post("/tickets", json={"pool": "a b"})) == (400, "invalid_request")


def test_a_game_and_its_rematch_can_be_without_hints(backend, ada, bob, game):
    strict = backend.start_game("ada", "bob", hints=False)

    assert refusal(ada.get(f"{strict}/hint")) == (403, "forbidden")
    assert (ada.read(game)["hints"], ada.get(f"{game}/hint").status_code) == (True, 202)
    resign(ada, strict)
    assert ok(backend.post(f"{strict}/rematch"))["hints"] is False
    assert "hints" not in backend.read(f"{strict}/record")["options"]


@pytest.mark.parametrize(("own_tokens", "rated"), [(0, True), (1, False), (2, False)])
def test_a_game_is_not_rated_if_a_players_own_token_chose_its_pool(
    backend, ada, bob, own_tokens, rated
):
    players = [*map(backend.with_token, ("ada", "bob")[:own_tokens]), *(ada, bob)[own_tokens:]]

    assert ada.read(match(*players, pool="secret"))["rated"] is rated


def test_a_token_that_names_no_pool_gets_a_rated_game(backend, ada, bob):
    assert ada.read(match(*map(backend.with_token, ("ada", "bob"))))["rated"]


def test_guests_are_rated_only_in_the_demo_app(backend, nobody):
    demo = nobody.using(prepare_first_start().key)

    assert [app.read("/app")["guests_in_rated_games"] for app in (backend, demo)] == [False, True]


def test_a_rated_table_that_players_join_has_the_protections_of_a_match(backend, ada, bob):
    game = backend.start_game(None, None, visibility="public", **RATED)
    for player in (ada, bob):
        ok(player.post(f"{game}/join"))

    assert resign(ada, game)["not_counted_reason"] == "too_few_turns"
    assert find_wait(ada) == 60


def test_tournaments_count_towards_the_limit_for_a_pair(backend, ada, bob, settings):
    settings.KINGDOM_RATED_GAMES_PER_PAIR = 1
    ok(backend.post(f"{open_cup(backend, ada, bob)}/start"))

    reasons = []
    for _ in range(2):
        run_contests()
        game = "/games/" + ada.read("/games", status="active")["results"][0]["id"]
        play_turns(game, (ada, bob), 4)
        reasons.append(resign(ada, game)["not_counted_reason"])

    assert reasons == [None, "pair_limit"]


def test_a_player_who_never_came_gains_nothing_even_where_the_app_seated_them(backend, ada, bob):
    game = backend.start_game("ada", "bob", **RATED)

    for turn in range(1, 6):
        with later(minutes=11 * turn):
            check_clocks()

    forfeited, absent = (seat["rating_change"] for seat in ada.read(game)["seats"])
    assert forfeited < absent == 0


def test_a_turn_in_which_a_player_built_counts_though_the_clock_ended_it(ada, bob, time_machine):
    game = match(ada, bob)
    for _ in range(2):
        if bob.read(game)["legal"]:
            bob.finish_turn(game)
        ok(ada.play(game, pick_action(ada.read(game))))
        time_machine.move_to(timezone.now() + timedelta(minutes=11))
        check_clocks()
    bob.finish_turn(game)

    ended = resign(ada, game)

    assert (ended["not_counted_reason"], find_wait(ada)) == (None, 0)


def test_many_builds_in_one_turn_are_one_turn(ada, bob):
    game = match(ada, bob)
    play_turns(game, (ada, bob), 3)

    assert resign(ada, game)["not_counted_reason"] == "too_few_turns"


def open_cup(backend, *players, **terms):
    cup = {"name": "Cup", "seats": 2, "rounds": 2} | RATED | terms
    tournament = "/tournaments/" + ok(backend.post("/tournaments", json=cup), 201)["id"]
    for player in players:
        ok(player.post(f"{tournament}/join"))
    return tournament


@pytest.mark.parametrize("rated", [True, False])
def test_a_guest_leaves_a_rated_tournament_once_the_app_stops_rating_guests(
    backend, ada, bob, sign_up, rated
):
    ok(backend.patch("/app", json={"guests_in_rated_games": True}))
    tournament = open_cup(backend, ada, gus := sign_up(), bob, sign_up(), rated=rated)
    ok(backend.patch("/app", json={"guests_in_rated_games": False}))

    ok(backend.post(f"{tournament}/start"))
    run_contests()

    games = [len(player.read_all("/games")) for player in (ada, bob, gus)]
    assert games == [1, 1, 0 if rated else 1]


def test_a_guests_ticket_for_a_rated_ladder_ends_once_the_app_stops_rating_guests(backend, sign_up):
    ok(backend.patch("/app", json={"guests_in_rated_games": True}))
    ok(backend.put("/ladders/one", json={"name": "One", "seats": 2} | RATED), 201)
    for guest in (gus := sign_up(), sign_up()):
        ok(guest.post("/tickets", json={"ladder": "one"}), 201)
    ok(backend.patch("/app", json={"guests_in_rated_games": False}))

    match_tickets()

    assert gus.read_all("/tickets")[0]["status"] == "cancelled"


def test_a_waiting_table_with_a_guest_starts_unrated_once_the_app_stops_rating_guests(
    backend, ada, sign_up
):
    ok(backend.patch("/app", json={"guests_in_rated_games": True}))
    game = backend.start_game(sign_up().id, None, visibility="public", **RATED)
    ok(backend.patch("/app", json={"guests_in_rated_games": False}))

    assert ok(ada.post(f"{game}/join"))["rated"] is False


def test_a_fast_tournament_holds_a_fast_ticket_until_the_players_last_game_is_over(
    backend, ada, bob, cy
):
    others = {name: backend.add_player(name) for name in ("dee", "eli")} | {"bob": bob}
    tournament = open_cup(backend, ada, *others.values(), turn_seconds=60, rated=False)
    ok(backend.post(f"{tournament}/start"))

    def beat_opponent():
        [game] = [game for game in ada.read_all("/games", status="active") if game.get("round")]
        [name] = {seat["player"]["id"] for seat in game["seats"]} - {"ada"}
        resign(others[name], f"/games/{game['id']}")

    run_contests()
    assert match(ada, cy, turn_seconds=60) is None
    assert match(ada, backend.add_player("fay"), turn_seconds=600)
    beat_opponent()
    assert match(ada, cy, turn_seconds=60) is None, "The next round may begin at any moment."
    [last] = backend.read_all("/games", status="active", tournament=get_id(tournament))
    resign(others[last["seats"][0]["player"]["id"]], f"/games/{last['id']}")
    run_contests()
    beat_opponent()
    assert match(ada, cy, turn_seconds=60)
