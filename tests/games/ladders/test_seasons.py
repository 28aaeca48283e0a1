"""What a season's table rests on, and when a monthly season ends."""

from datetime import UTC, datetime

import pytest

from games.models import Game, LadderStanding
from games.runtime.due_work import select_due
from tests.games.ladders.test_ladders import BLITZ, LADDER, match, read_table
from tests.support.client import ok, pointers
from tests.support.work import from_now, later, play_rated, run_contests, run_moderation

MONTHLY = BLITZ | {"repeats_monthly": True}


def test_wins_elsewhere_do_not_raise_a_rating_in_a_season_once_it_has_begun(backend, ada, bob, cy):
    ok(backend.put(LADDER, json=BLITZ), 201)
    game = match(ada, bob)
    assert (read_table(ada), ada.read(LADDER)["standing"]) == ([], None)
    for _ in range(3):
        play_rated(backend.start_game("ada", "cy", rated=True, turn_seconds=60), ada, cy)

    play_rated(game, bob, ada)

    assert read_table(ada) == [(1, "bob"), (2, "ada")]
    assert ada.read(LADDER)["standing"]["mu"] + bob.read(LADDER)["standing"]["mu"] == pytest.approx(
        50
    )


def test_the_clocks_of_a_seasons_games_are_checked_when_it_closes(backend, ada, bob):
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(hours=1)}), 201)
    match(ada, bob)
    backend.start_game("ada", "bob", turn_seconds=86_400)

    with later(hours=2):
        run_contests()

        assert [game.ladder for game in select_due(Game.objects.all())] == ["blitz"]


@pytest.fixture
def season(backend, ada, bob, cy):
    """Ada has beaten Bob, and Cy has beaten Dee. Then give Bob and Dee a few more games."""
    dee = backend.add_player("dee")
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(hours=1)}), 201)
    for pair in ((ada, bob), (cy, dee)):
        play_rated(match(*pair), *pair)
    for name, games in (("bob", 5), ("dee", 4)):
        LadderStanding.objects.filter(player__external_id=name).update(rated_games=games)


def test_a_final_table_puts_players_with_fewer_than_five_games_last(backend, ada, bob, season):
    before = {
        row["player"]["id"]: row["rating"] for row in ada.read_all("/leaderboard", ladder="blitz")
    }
    assert read_table(ada) == [(1, "ada"), (1, "cy"), (3, "bob"), (3, "dee")]

    with later(hours=2):
        run_contests()

    final = [(1, "bob"), (2, "ada"), (2, "cy"), (4, "dee")]
    assert read_table(ada) == read_table(ada, limit=1) == read_table(ada, around="cy") == final
    assert read_table(ada, players="dee,bob") == [final[0], final[3]]
    assert [player.read(LADDER)["standing"]["rank"] for player in (bob, ada)] == [1, 2]
    assert {
        r["player"]["id"]: r["rating"] for r in ada.read_all("/leaderboard", ladder="blitz")
    } == before
    ok(backend.post(f"{LADDER}/disqualify", json={"player": "bob"}))
    assert read_table(ada) == [(1, "ada"), (1, "cy"), (3, "dee")]


def test_a_voided_game_is_not_one_of_the_five(backend, cy, season):
    ok(backend.post("/players/ada/void_games"), 202)
    run_moderation()

    with later(hours=2):
        run_contests()

    assert read_table(cy)[0] == (1, "cy")


def list_later_ends(backend, time_machine):
    ends = []
    for _ in range(2):
        time_machine.move_to(datetime.fromisoformat(backend.read(LADDER)["ends_at"]))
        run_contests()
        ends.append(backend.read(LADDER)["ends_at"][:16])
    return ends


@pytest.fixture
def february(time_machine):
    time_machine.move_to(datetime(2030, 2, 2, tzinfo=UTC))


TOKYO = {"ends_at": "2030-03-01T00:00:00+09:00"}
IN_TOKYO = ["2030-03-31T15:00", "2030-04-30T15:00"]


@pytest.mark.parametrize(
    ("given", "zone", "ends"),
    [
        (TOKYO, "UTC+09:00", IN_TOKYO),
        ({"ends_at": "2030-02-28T15:00:00Z", "time_zone": " asia/tokyo"}, "Asia/Tokyo", IN_TOKYO),
        ({"ends_at": "2030-02-28T15:00:00Z", "time_zone": "+09:00"}, "UTC+09:00", IN_TOKYO),
        ({"ends_at": "2030-02-28T15:00:00Z"}, "UTC", ["2030-03-28T15:00", "2030-04-28T15:00"]),
        (
            {"ends_at": "2030-02-28T22:00:00-03:30"},
            "UTC-03:30",
            ["2030-03-29T01:30", "2030-04-29T01:30"],
        ),
        (
            {"ends_at": "2030-03-01T00:00:00+01:00", "time_zone": "Europe/Berlin"},
            "Europe/Berlin",
            ["2030-03-31T22:00", "2030-04-30T22:00"],
        ),
    ],
)
def test_a_monthly_season_keeps_its_day_and_time_in_its_zone(
    february, backend, time_machine, given, zone, ends
):
    ladder = ok(backend.put(LADDER, json=MONTHLY | given), 201)

    assert list_later_ends(backend, time_machine) == ends
    assert ladder["time_zone"] == backend.read(LADDER)["time_zone"] == zone


def test_graphql_keeps_the_zone_too(february, backend, time_machine):
    terms = 'name: "B", seats: 2, turnSeconds: 60, repeatsMonthly: true, endsAt: $end'
    query = (
        f'mutation ($end: DateTime) {{ putLadder(slug: "blitz", input: {{{terms}}}) {{ slug }} }}'
    )
    backend.query(query, end=TOKYO["ends_at"])

    assert list_later_ends(backend, time_machine) == IN_TOKYO


def test_sending_back_the_end_as_it_was_read_keeps_the_zone(february, backend, time_machine):
    ladder = ok(backend.put(LADDER, json=MONTHLY | TOKYO), 201)

    ok(backend.put(LADDER, json=MONTHLY | {"name": "New", "ends_at": ladder["ends_at"]}))

    assert list_later_ends(backend, time_machine) == IN_TOKYO


def test_a_running_ladder_can_be_given_its_zone(february, backend, time_machine):
    ok(backend.put(LADDER, json=MONTHLY | {"ends_at": "2030-02-28T15:00:00Z"}), 201)

    ok(backend.put(LADDER, json=MONTHLY | TOKYO))

    assert list_later_ends(backend, time_machine) == IN_TOKYO


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../etc", "+25:00", "UTC+"])
def test_an_unknown_zone_is_refused(february, backend, zone):
    assert pointers(backend.put(LADDER, json=MONTHLY | TOKYO | {"time_zone": zone})) == [
        "/time_zone"
    ]


@pytest.mark.parametrize("end", ["0001-01-01T00:00:00Z", "9999-12-31T23:00:00Z"])
@pytest.mark.parametrize("zone", ["America/Lima", "Asia/Tokyo"])
def test_the_ends_of_the_calendar_are_no_server_error(backend, end, zone):
    answer = backend.put(LADDER, json=MONTHLY | {"ends_at": end, "time_zone": zone})

    assert answer.status_code in (201, 400)
