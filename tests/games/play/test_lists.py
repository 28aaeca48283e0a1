import pytest
from django.utils import timezone

from engine.names import EndReason
from games.common import paging
from tests.games.ladders.test_ladders import BLITZ, match
from tests.support.client import get_id, ok, refusal
from tests.support.work import check_clocks, later, run_due_work


def list_ids(reader, **params):
    return [game["id"] for game in reader.read_all("/games", **params)]


def test_in_order_of_creation_a_game_that_moves_keeps_its_place(backend, ada):
    games = [backend.start_game("ada", "bot:easy") for _ in range(3)]
    first = ada.read("/games", order="created", limit=1)

    ada.finish_turn(games[0])

    rest = list_ids(ada, order="created", limit=1, cursor=first["next"])
    assert [first["results"][0]["id"], *rest] == [get_id(game) for game in reversed(games)]
    assert refusal(ada.get("/games", params={"cursor": first["next"]}))[0] == 400


def test_only_games_that_changed_since(backend, ada, game):
    since = backend.read(backend.start_game("ada", "bob"))["updated_at"]
    assert list_ids(ada, updated_after=since) == []

    ok(ada.play(game, "E4"))

    assert list_ids(ada, updated_after=since) == [get_id(game)]


@pytest.mark.parametrize(
    ("key", "value", "text"),
    [("league", "a:b", "a:b"), ("0", 7, "7"), ("a.b'\"%s", True, "true"), ("x__in", "é", "é")],
)
def test_the_app_filters_by_metadata(backend, ada, key, value, text):
    wanted = backend.start_game("ada", "bot:easy", metadata={key: value})
    for metadata in ({key: "other"}, {"other": value}, None):
        backend.start_game("ada", "bot:easy", metadata=metadata)

    assert list_ids(backend, metadata=f"{key}:{text}") == [get_id(wanted)]
    assert refusal(ada.get("/games", params={"metadata": f"{key}:{text}"})) == (403, "forbidden")


def test_a_count_needs_no_items_and_has_a_bound(backend, ada, bob, monkeypatch):
    for name in ("ada", "ada", "ada", "bob"):
        backend.start_game(name, "bot:easy")
    query = "{ me { games(first: 0) { totalCount edges { cursor } pageInfo { hasNextPage } } } }"

    counted = ada.query(query)["me"]["games"]
    monkeypatch.setattr(paging, "MAX_COUNTED", 2)

    assert counted == {"totalCount": 3, "edges": [], "pageInfo": {"hasNextPage": True}}
    assert ada.query(query)["me"]["games"]["totalCount"] == 2


@pytest.mark.parametrize("limit", [1, 2, 3, 20])
def test_by_deadline_the_most_urgent_game_is_first(backend, ada, bob, limit):
    clocks = (600, None, 60, 5, 6000, None)
    games = [backend.start_game("ada", "bob", turn_seconds=seconds) for seconds in clocks]
    ok(backend.post(f"{games[3]}/abort"))

    listed = list_ids(ada, order="deadline", limit=limit)

    assert listed == [get_id(games[n]) for n in (2, 0, 4, 3, 5, 1)]


def test_games_with_one_deadline_are_each_listed_once(backend, ada, bob, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    games = [get_id(backend.start_game("ada", "bob", turn_seconds=60)) for _ in range(3)]

    assert list_ids(ada, order="deadline", limit=1) == sorted(games)
    other = ada.read("/games", limit=1)["next"]
    assert refusal(ada.get("/games", params={"order": "deadline", "cursor": other}))[0] == 400


def test_the_filter_agrees_with_each_games_end_reason(backend, ada, bob, cy):
    def check():
        games = backend.read_all("/games")
        for reason in EndReason:
            ended = [game["id"] for game in games if game["end_reason"] == reason]
            assert list_ids(backend, end_reason=reason) == ended
        return {game["end_reason"] for game in games}

    ok(backend.put("/scenarios/one", json={"name": "One", "turns": 1}), 201)
    ada.finish_turn("/games/" + ok(ada.post("/scenarios/one/games"), 201)["id"])
    resigned, aborted = backend.start_game("ada", "bob"), backend.start_game("ada", "bob")
    ada.finish_turn(resigned)
    for game in (resigned, aborted, backend.start_game("ada", "bob", "cy")):
        ok(bob.post(f"{game}/resign"))
    ok(backend.post(f"{aborted}/abort"))
    backend.start_game("ada", "bob", turn_seconds=60, on_timeout="forfeit")
    backend.start_game("ada", None)
    assert check() == {None, "completed", "resigned", "aborted"}

    run_due_work()
    with later(days=31):
        check_clocks()

    assert check() == set(EndReason)


def test_the_games_of_one_ladder_or_scenario(backend, ada, bob, cy, game):
    started = {}
    for slug in ("a_1", "a-1", "a_10", "stars"):
        ok(backend.put(f"/scenarios/{slug}", json={"name": "One"}), 201)
        started[slug] = ok(ada.post(f"/scenarios/{slug}/games"), 201)["id"]
    ok(backend.put("/ladders/blitz", json=BLITZ), 201)
    matched = get_id(match(ada, bob))

    for slug, game_id in started.items():
        assert list_ids(ada, scenario=slug.upper()) == [game_id]
    assert list_ids(ada, ladder="blitz") == list_ids(backend, ladder="blitz") == [matched]
    assert list_ids(cy, ladder="blitz") == list_ids(ada, ladder="other") == []
    for root in ("{{ {} }}", "{{ me {{ {} }} }}"):
        for only in ('ladder: "blitz"', 'scenario: "a_1"', "endReason: RESIGNED"):
            found = ada.query(root.format(f"games({only}, order: DEADLINE) {{ totalCount }}"))
            assert found.get("me", found)["games"]["totalCount"] == ("RESIGNED" not in only)


def test_public_games_of_any_status_are_listed_once_the_app_allows_it(backend, ada, bob, cy):
    games = [backend.start_game("ada", rival, visibility="public") for rival in ("bob", None)]
    backend.start_game("cy", "bob")
    ok(ada.post(f"{games[0]}/resign"))
    run_due_work()
    assert refusal(cy.get("/games", params={"public": True})) == (403, "forbidden")

    ok(backend.patch("/app", json={"public_api": True}))

    for reader in (cy, backend):
        assert list_ids(reader, public=True) == [get_id(game) for game in games]
    assert cy.query("{ games(public: true) { totalCount } }") == {"games": {"totalCount": 2}}
