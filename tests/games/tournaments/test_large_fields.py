import pytest

from games.models import Ranking
from games.tournaments import rounds, standings
from tests.support.client import get_id, ok
from tests.support.work import run_contests, run_due_work


@pytest.fixture
def field(backend, monkeypatch):
    """A tournament of seven has begun, and is treated as a large one."""
    monkeypatch.setattr(standings, "SMALL_FIELD", 0)
    monkeypatch.setattr(rounds, "TABLES_AT_ONCE", 2)
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60}
    path = f"/tournaments/{ok(backend.post('/tournaments', json=cup), 201)['id']}"
    players = {name: backend.add_player(name) for name in "abcdefg"}
    for player in players.values():
        ok(player.post(f"{path}/join"))
    ok(backend.post(f"{path}/start"))
    run_contests()
    return path, players


def test_a_players_copy_of_a_round_names_only_that_player(backend, field):
    def list_told(reader):
        events = reader.read("/events")["results"]
        return [e["data"]["players"] for e in events if e["type"] == "tournament.round_started"]

    assert list_told(field[1]["c"]) == [["c"]]
    assert list_told(backend) == [list("abcdefg")]


def test_standings_are_stored_after_each_change_and_read_as_stored(backend, field):
    path, players = field

    def list_points():
        return [place["points"] for place in backend.read_all(f"{path}/standings", limit=3)]

    def store():
        standings.update_ranking(Ranking.objects.get().pk)
        assert Ranking.objects.get().due_at is None

    store()
    games = backend.read("/games", tournament=get_id(path))["results"]
    assert (len(games), list_points()) == (3, [12, 0, 0, 0, 0, 0, 0])

    loser = games[0]["seats"][0]["player"]["id"]
    ok(players[loser].post(f"/games/{games[0]['id']}/resign"))
    run_due_work()
    assert sum(list_points()) == 12
    store()
    assert sum(list_points()) == 24

    for change, entrants in ((backend.put, 6), (backend.delete, 7)):
        ok(change(f"/players/{loser}/ban"), 204)
        store()
        assert len(list_points()) == entrants
