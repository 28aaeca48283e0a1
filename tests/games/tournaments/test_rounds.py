from unittest import mock

import pytest

from games.models import Game, Pairing, Tournament
from games.runtime.due_work import select_due
from games.tournaments import rounds
from tests.support import tasks
from tests.support.client import get_id, ok, pointers, refusal
from tests.support.work import check_clocks, from_now, later, run_contests, run_due_work

CUP = {"name": "Cup", "seats": 2, "rounds": 2, "turn_seconds": 60}


@pytest.fixture
def create(backend):
    """Makes a tournament that players with these one-letter ids have joined."""

    def make(players="", **changes):
        path = "/tournaments/" + ok(backend.post("/tournaments", json=CUP | changes), 201)["id"]
        for name in players:
            ok(backend.add_player(name).post(f"{path}/join"))
        return path

    return make


@pytest.fixture
def start(backend, create):
    def make(players, **changes):
        path = create(players, **changes)
        ok(backend.post(f"{path}/start"))
        run_contests()
        return path

    return make


def list_running(caller, tournament):
    return caller.read_all("/games", tournament=get_id(tournament), status="active")


def list_names(game):
    return sorted(seat["player"]["id"] for seat in game["seats"])


def play_round(backend, tournament):
    """The alphabet is the order of strength."""
    games = list_running(backend, tournament)
    for game in games:
        for name in list_names(game)[:0:-1]:
            ok(backend.acting_as(name).post(f"/games/{game['id']}/resign"))
    run_contests()
    return games


def outline(caller, tournament):
    rows = caller.read_all(f"{tournament}/standings", limit=3)
    return {row["player"]["id"]: row["points"] for row in rows}


def test_a_swiss_tournament_runs_from_its_start_to_its_standings(backend, ada, start):
    tournament = start("abcdefgh", rounds=3, rated=True)
    assert len(list_running(ada, tournament)) == 4

    played = [play_round(backend, tournament) for _ in range(3)]

    assert [{game["round"] for game in games} for games in played] == [{1}, {2}, {3}]
    assert len({tuple(list_names(game)) for games in played for game in games}) == 12
    for games in played:
        views = [backend.read(f"/games/{game['id']}") for game in games]
        assert all(view["setup"] == views[0]["setup"] for view in views)
        assert {view["not_counted_reason"] for view in views} == {"too_few_turns"}
        assert len({view["deck"]["commitment"] for view in views}) == 4
    standings = ada.read(f"{tournament}/standings")["results"]
    assert [standings[0][name] for name in ("rank", "points", "games")] == [1, 36, 3]
    assert [row["player"]["id"] for row in (standings[0], standings[-1])] == ["a", "h"]
    merits = [(row["points"], row["opponents_points"]) for row in standings]
    assert merits == sorted(merits, reverse=True)
    assert [row["rank"] for row in standings] == [merits.index(merit) + 1 for merit in merits]
    assert (ada.read(tournament)["status"], Tournament.objects.get().due_at) == ("finished", None)
    events = backend.acting_as("h").read_all("/events")
    assert [(e["type"], e["data"]["round"]) for e in events if not e["data"]["game"]] == [
        *(("tournament.round_started", number) for number in (1, 2, 3)),
        ("tournament.finished", 3),
    ]
    assert {event["data"]["tournament"] for event in events} == {get_id(tournament)}


def test_a_tables_games_have_no_hints(backend, start):
    [game] = list_running(backend, start("ab"))

    assert refusal(backend.acting_as("a").get(f"/games/{game['id']}/hint")) == (403, "forbidden")


def test_an_odd_player_has_a_bye_and_only_one(backend, start):
    tournament = start("abc", rounds=3)

    for _ in range(3):
        play_round(backend, tournament)

    assert outline(backend, tournament) == {"a": 36, "b": 24, "c": 12}
    assert {row["byes"] for row in backend.read_all(f"{tournament}/standings")} == {1}


def test_a_player_finds_their_own_standing_without_paging(backend, start):
    tournament = start("abc", rounds=1)
    play_round(backend, tournament)
    path, last = f"{tournament}/standings", backend.read_all(f"{tournament}/standings")[-1]
    player = backend.acting_as(last["player"]["id"])
    query = """query($id: ID!) {
        tournament(id: $id) { standings(own: true) { edges { node { rank } } } } }"""

    assert player.read_all(path, own=True, limit=1) == [last]
    standings = player.query(query, id=get_id(tournament))["tournament"]["standings"]
    assert standings["edges"] == [{"node": {"rank": last["rank"]}}]
    assert backend.read_all(path, own=True) == []


def test_tables_of_four_shrink_to_fit_and_a_leaver_gets_no_points(backend, start):
    tournament = start("abcdefg", seats=4, rounds=1)

    games = play_round(backend, tournament)

    assert sorted(len(game["seats"]) for game in games) == [3, 4]
    assert list(outline(backend, tournament).values()) == [12, 12, 0, 0, 0, 0, 0]


def let_clocks_run_out():
    for minutes in range(2, 26, 2):
        with later(minutes=minutes):
            check_clocks()
            run_contests()


def test_at_a_table_where_nobody_came_nobody_gains_and_all_are_withdrawn(backend, start):
    tournament = start("abc", rated=True)

    let_clocks_run_out()

    assert backend.read(tournament)["status"] == "finished"
    rows = backend.read_all(f"{tournament}/standings")
    assert [(row["points"], row["byes"], row["withdrawn"]) for row in rows] == [
        (12, 1, False),
        (0, 0, True),
        (0, 0, True),
    ]
    assert backend.read_all("/leaderboard") == []


def test_whoever_resigns_plays_on_even_if_they_came_late(backend, start):
    tournament = start("ab")
    [game] = list_running(backend, tournament)
    late, other = (seat["player"]["id"] for seat in game["seats"])
    with later(seconds=61):
        check_clocks()

    ok(backend.acting_as(late).post(f"/games/{game['id']}/resign"))
    run_contests()

    assert outline(backend, tournament) == {other: 12, late: 0}
    assert [game["round"] for game in list_running(backend, tournament)] == [2]


def test_a_bye_and_a_walkover_tie_with_a_winner_who_played(backend, start):
    tournament = start("abcde", rounds=1)
    played, left = list_running(backend, tournament)
    ok(backend.acting_as(list_names(left)[0]).post(f"/games/{left['id']}/resign"))
    path = f"/games/{played['id']}"
    while turn := backend.read(path)["turn"]:
        backend.acting_as(played["seats"][turn["seat"]]["player"]["id"]).finish_turn(path)
    run_due_work()
    # A tie would leave the round with no winner who played.
    Pairing.objects.filter(game=played["id"], seat=0).update(points=12)
    Pairing.objects.filter(game=played["id"], seat=1).update(points=0)

    winners = [row for row in backend.read_all(f"{tournament}/standings") if row["points"]]

    assert [row["rank"] for row in winners] == [1, 1, 1]
    assert (
        {row["tie_break_gold"] for row in winners} == {max(row["gold"] for row in winners)} != {0}
    )


def test_a_banned_player_is_out_of_the_standings_until_the_ban_is_lifted(backend, start):
    tournament = start("abcd")
    for _ in range(2):
        play_round(backend, tournament)

    ok(backend.put("/players/a/ban"), 204)

    rows = backend.read_all(f"{tournament}/standings")
    assert (sorted(row["player"]["id"] for row in rows), rows[0]["rank"]) == (["b", "c", "d"], 1)
    ok(backend.delete("/players/a/ban"), 204)
    assert next(iter(outline(backend, tournament).items())) == ("a", 24)


def test_a_result_outlives_its_game(backend, start):
    tournament = start("ab", rounds=1)
    game = f"/games/{list_running(backend, tournament)[0]['id']}"
    ok(backend.acting_as("b").post(f"{game}/resign"))
    run_due_work()

    ok(backend.delete(game), 204)
    run_contests()

    assert outline(backend, tournament) == {"a": 12, "b": 0}


def test_a_player_sees_the_setup_before_joining(backend, create, ada):
    ok(backend.patch("/app", json={"expansions": ["nomads"]}))

    tournament = create(setup={"expansions": ["nomads"]})

    assert ada.read(tournament)["setup"] == {"expansions": ["nomads"]}


def test_joined_lists_only_what_a_player_is_still_in(backend, start):
    tournament = start("abc")

    ok(backend.acting_as("a").post(f"{tournament}/leave"))

    listed = [backend.acting_as(name).read_all("/tournaments", joined=True) for name in "ab"]
    assert [[row["joined"] for row in rows] for rows in listed] == [[], [True]]


@pytest.mark.parametrize("way", ["POST {}/leave", "PUT /players/a/ban", "DELETE /players/a"])
def test_leaving_a_ban_or_an_erasure_withdraws_a_player(backend, start, way):
    tournament = start("abcd")
    method, path = way.format(tournament).split()

    assert (
        (backend.acting_as("a") if method == "POST" else backend).request(method, path).is_success
    )
    run_due_work()
    play_round(backend, tournament)

    [second] = play_round(backend, tournament)
    assert "a" not in list_names(second)
    assert [backend.read(tournament)[name] for name in ("status", "players")] == ["finished", 3]
    gone = [row for row in backend.read_all(f"{tournament}/standings") if row["withdrawn"]]
    assert [(row["points"], row["games"]) for row in gone] == ([] if "ban" in way else [(0, 1)])


def test_whoever_loses_their_opponent_between_pairing_and_seating_has_a_bye(backend, create):
    tournament = create("ab")
    ok(backend.post(f"{tournament}/start"))
    rounds._take_step(Tournament.objects.get())

    ok(backend.delete("/players/a"), 204)
    run_contests()

    assert not Game.objects.exists()
    assert (backend.read(tournament)["status"], outline(backend, tournament)) == (
        "finished",
        {"b": 12},
    )


@pytest.mark.parametrize("mishap", ["aborted", "deleted", "damaged"])
def test_a_game_with_no_result_is_a_tie(backend, start, mishap):
    tournament = start("ab", rounds=1)
    game = "/games/" + list_running(backend, tournament)[0]["id"]

    if mishap == "damaged":
        Game.objects.update(version=99)
        assert refusal(backend.get(game)) == (409, "game_damaged")
    else:
        ok(backend.post(f"{game}/abort"))
    if mishap == "deleted":
        ok(backend.delete(game), 204)
    run_contests()

    assert backend.read(tournament)["status"] == "finished"
    assert outline(backend, tournament) == {"a": 6, "b": 6}


def test_a_player_at_their_quota_of_games_is_seated_all_the_same(backend, create, settings):
    tournament = create("ab", starts_at=from_now(hours=1))
    backend.start_game("a", "b")
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1
    run_contests()
    assert backend.read(tournament)["status"] == "waiting"

    with later(minutes=61):
        run_contests()

    assert len(list_running(backend, tournament)) == 1


def test_each_round_is_paired_once_by_workers_that_overlap(backend, create):
    ok(backend.post(f"{create('abcd')}/start"))
    slow, quick = Tournament.objects.get(), Tournament.objects.get()

    for worker in (quick, slow):
        rounds._end_round(worker)
    for worker in (quick, slow):
        rounds._seat_players(worker)
    for pairing in Pairing.objects.all():
        rounds._settle_table(pairing)

    assert (Tournament.objects.get().round, Pairing.objects.count(), Game.objects.count()) == (
        1,
        4,
        2,
    )
    assert not Pairing.objects.exclude(points=None).exists()


def test_a_worker_that_dies_half_way_is_followed_by_another(backend, create):
    tournament = create("abcd")
    ok(backend.post(f"{tournament}/start"))
    with mock.patch.object(rounds, "open_tables", side_effect=OSError), pytest.raises(OSError):  # noqa: PT011
        tasks.run_tournament(Tournament.objects.get().pk)

    with later(seconds=9):
        run_contests()
        assert not select_due(rounds.select_with_work()).exists()

    assert len(list_running(backend, tournament)) == 2


def test_cancelling_aborts_its_games(backend, start):
    tournament = start("abcd")

    answers = [ok(backend.post(f"{tournament}/cancel"))["status"] for _ in range(2)]
    run_contests()

    assert answers == ["cancelled"] * 2
    assert list(Game.objects.values_list("status", flat=True)) == ["aborted"] * 2
    assert Tournament.objects.get().due_at is None
    assert [e["type"] for e in backend.read_all("/events")].count("tournament.cancelled") == 1
    assert refusal(backend.post(f"{tournament}/start")) == (409, "tournament_not_open")


def test_it_needs_two_players(backend, create):
    tournament = create("a", starts_at=from_now(hours=1))
    assert refusal(backend.post(f"{tournament}/start")) == (409, "too_few_players")

    with later(minutes=61):
        run_contests()

    assert backend.read(tournament)["status"] == "cancelled"


def test_joining_and_leaving_before_the_start(backend, create, ada, bob):
    tournament = create("z", max_players=2)

    joined = [ok(ada.post(f"{tournament}/join")) for _ in range(2)]
    assert [(view["joined"], view["players"]) for view in joined] == [(True, 2)] * 2
    assert refusal(bob.post(f"{tournament}/join")) == (409, "tournament_full")
    assert [len(p.read_all("/tournaments", joined=True)) for p in (ada, bob)] == [1, 0]
    assert backend.read("/players/ada/export")["tournaments"][0]["tournament"] == get_id(tournament)
    assert ok(ada.post(f"{tournament}/leave"))["joined"] is False
    ok(bob.post(f"{tournament}/join"))
    ok(backend.post(f"{tournament}/start"))

    assert refusal(ada.post(f"{tournament}/join")) == (409, "tournament_not_open")
    assert outline(ada, tournament) == {"z": 0, "bob": 0}


def test_who_may_join_and_how_many(backend, create, ada, sign_up, settings):
    settings.KINGDOM_MAX_CONTESTS, settings.KINGDOM_MAX_TOURNAMENTS_PER_PLAYER = 2, 1
    ok(backend.patch("/app", json={"guests_in_rated_games": False}))
    rated, friendly = create(rated=True), create()
    ok(ada.post(f"{rated}/join"))

    assert refusal(ada.post(f"{friendly}/join")) == (409, "quota_reached")
    assert refusal(backend.post("/tournaments", json=CUP)) == (409, "quota_reached")
    assert refusal(sign_up().post(f"{rated}/join")) == (403, "forbidden")


@pytest.mark.parametrize(
    "changes",
    [
        {"seats": 5},
        {"rounds": 0},
        {"starts_at": "2020-01-01T00:00:00Z"},
        {"setup": {"cards": ["grass"]}},
    ],
)
def test_a_tournament_that_cannot_be_run_is_refused(backend, changes):
    assert pointers(backend.post("/tournaments", json=CUP | changes)) == [f"/{next(iter(changes))}"]


def test_a_tournament_over_graphql_and_in_the_admin(backend, ada, bob, support):
    requested = (
        '{name: "<b>Cup", seats: 2, rounds: 1, turnSeconds: 60, setup: {preset: FIRST_GAME}}'
    )
    made = backend.query(f"mutation {{ it: createTournament(input: {requested}) {{ id }} }}")["it"]
    for caller, verb in ((ada, "join"), (bob, "join"), (backend, "start")):
        caller.query(f"mutation($id: ID!) {{ {verb}Tournament(id: $id) {{ id }} }}", **made)
    run_contests()
    ada.query("mutation($id: ID!) { leaveTournament(id: $id) { id } }", **made)
    run_contests()

    data = bob.query(
        """query($id: ID!) { games(tournament: $id) { edges { node { round setup { goals } } } }
        tournament(id: $id) { status
            standings(first: 1) { edges { node { player { id } } } } } }""",
        **made,
    )

    goals = ["FISHERMEN", "KNIGHTS", "MERCHANTS"]
    assert data["games"]["edges"] == [{"node": {"round": 1, "setup": {"goals": goals}}}]
    assert data["tournament"] == {
        "status": "FINISHED",
        "standings": {"edges": [{"node": {"player": {"id": "bob"}}}]},
    }
    page = support.get(f"/admin/games/tournament/{Tournament.objects.get().pk}/change/").text
    assert ("Bob (bob)" in page, "<b>Cup" in page) == (True, False)
    assert support.get("/admin/games/game/", {"q": made["id"]}).context["cl"].result_count == 1
