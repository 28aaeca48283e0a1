import hashlib

import pytest

from engine.names import GOAL_CARDS
from games.models import Game
from tests.support.client import get_id, ok, pointers, refusal, shown


def test_a_new_game_is_as_the_contract_has_it(ada, game):
    view = ada.read(game)

    assert (view["status"], view["end_reason"], view["result"]) == ("active", None, None)
    assert (view["my_seat"], view["first_seat"], view["version"]) == (0, 0, 3)
    assert view["updated_at"].endswith("Z")
    assert view["board"][0] == "FDDMMDDCCCCCCDDWDDDD"
    assert view["setup"]["goals"] == ["fishermen", "knights", "merchants"]
    assert {"hex": "C7", "tile": "tavern", "left": 2} in view["locations"]
    assert view["seats"][0] == {
        "seat": 0, "status": "seated", "player": shown("ada", "Ada"), "bot": None,
        "supply": 40, "settlements": [], "tiles": [], "card": "grass", "id": f"{view['id']}:0",
        "rating_change": None, "bank_seconds": None, "vacation_until": None,
    }  # fmt: skip
    assert view["turn"] == {
        "number": 1, "seat": 0, "terrain": "grass", "builds_left": 3, "last_round": False,
        "deadline": None,
    }  # fmt: skip
    [legal] = view["legal"]
    assert legal | {"to": legal["to"][:2]} == {
        "type": "build",
        "tile": None,
        "from": None,
        "to": ["E4", "F4"],
    }


def test_options_come_back_as_created(backend, ada):
    options = {
        "starter": "random", "turn_seconds": 86400, "on_timeout": "forfeit", "visibility": "public",
        "rated": False, "running_scores": True, "metadata": {"table": "7", "n": [2**70, None]},
    }  # fmt: skip

    created = ok(backend.create_game("ada", "bot:easy", None, **options), 201)

    assert {name: created[name] for name in options} == options
    assert backend.read(f"/games/{created['id']}") == created
    assert [(s["status"], s["bot"]) for s in created["seats"]][1:] == [
        ("seated", "easy"),
        ("open", None),
    ]
    assert (created["status"], created["turn"]) == ("waiting", None)


def test_what_the_setup_leaves_out_is_drawn(backend, ada):
    setup = {"exclude_goals": GOAL_CARDS[4:]}

    games = [ok(backend.create_game("ada", "bot:easy", setup=setup), 201) for _ in range(8)]

    assert len({str(game["setup"]["sections"]) for game in games}) > 1
    assert len({game["deck"]["commitment"] for game in games}) == 8
    assert all(set(game["setup"]["goals"]) < set(GOAL_CARDS[:4]) for game in games)


def test_names_are_read_in_any_case_and_null_is_left_out(backend, ada):
    sections = [
        {"name": f" {name} ", "rotated": None} for name in ("ORACLE", "Barn", "farm", "toWer")
    ]
    setup = {"sections": sections, "goals": ["Lords ", "MINERS", "hermits"], "cards": None}

    view = ok(backend.create_game("ada", "bot: EASY", setup=setup, starter=None), 201)

    assert view["setup"]["sections"][0] == {"name": "oracle", "rotated": False}
    assert view["setup"]["goals"] == ["lords", "miners", "hermits"]
    assert not view["scripted"]


@pytest.mark.parametrize(
    ("options", "pointer"),
    [
        ({"setup": {"cards": ["grass"]}}, "/setup/cards"),
        ({"metadata": {}}, "/metadata"),
        ({"rated": True}, "/rated"),
    ],
)
def test_some_options_are_for_the_app_key_alone(ada, options, pointer):
    response = ada.create_game("ada", "bot:easy", **options)

    assert refusal(response) == (403, "forbidden")
    assert pointers(response) == [pointer]


def test_scripted_cards_and_metadata_show_to_the_app_key_alone(backend, ada):
    game = backend.start_game("ada", "bot:easy", setup={"cards": ["grass"]}, metadata={"a": 1})

    def pick(view):
        return view["scripted"], view["setup"]["cards"], view["metadata"]

    assert (
        pick(backend.read(game))
        == pick(backend.read("/games")["results"][0])
        == (True, ["grass"], {"a": 1})
    )
    assert pick(ada.read(game)) == pick(ada.read("/games")["results"][0]) == (True, None, None)


def test_an_unknown_player_is_named_and_nothing_is_created(backend, ada):
    response = backend.create_game("ada", "zed")

    assert refusal(response) == (404, "not_found")
    assert pointers(response) == ["/seats/1/player"]
    assert not Game.objects.exists()


def test_unfinished_games_are_capped_for_each_player(backend, ada, game, settings):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1

    assert refusal(backend.create_game("ada", "bot:easy")) == (409, "quota_reached")
    ok(backend.post(f"{game}/abort"))
    ok(backend.create_game("ada", "bot:easy"), 201)


@pytest.mark.parametrize(
    "call",
    [
        "GET ",
        "GET /log",
        "POST /actions",
        "POST /join",
        "POST /leave",
        "POST /resign",
        "POST /abort",
    ],
)
def test_another_apps_game_and_a_private_one_are_not_found(backend, stranger, cy, game, call):
    method, suffix = call.split(" ")
    body = {"actions": [{"type": "undo"}]} if suffix == "/actions" else None

    for outsider in (stranger, stranger.add_player("ada"), backend.with_token("cy")):
        assert refusal(outsider.request(method, game + suffix, json=body)) == (404, "not_found")


def test_any_player_of_the_app_may_watch_a_public_game(backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", visibility="public")

    assert cy.read(game) == backend.read(game)
    assert refusal(cy.play(game, "E4")) == (403, "forbidden")


def test_a_past_version_is_the_game_as_it_stood(backend, ada, bob):
    game = backend.start_game("ada", "bob", turn_seconds=600)
    then = [viewer.read(game) for viewer in (ada, bob, backend)]
    ada.finish_turn(game)
    ok(backend.post(f"{game}/abort"))

    assert [viewer.read(game, version=3) for viewer in (ada, bob, backend)] == then
    assert ada.read(game, version=0)["status"] == "waiting"
    assert refusal(ada.get(game, params={"version": 99})) == (404, "not_found")


def test_the_revealed_seed_matches_the_commitment(backend, game):
    before = backend.read(game)["deck"]

    seed = ok(backend.post(f"{game}/abort"))["deck"]["seed"]

    assert before["seed"] is None
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest() == before["commitment"]


class TestETag:
    def test_an_unchanged_game_is_a_304(self, ada, game):
        first = ada.get(game)

        again = ada.get(game, headers={"If-None-Match": f'"other", W/{first.headers["ETag"]}'})

        assert (again.status_code, again.content) == (304, b"")
        for response in (first, again):
            assert response.headers["ETag"] == first.headers["ETag"]
            assert "private" in response.headers["Cache-Control"]
            assert {"Authorization", "X-Player"} <= set(response.headers["Vary"].split(", "))

    def test_it_changes_with_the_viewer_the_version_and_a_name(self, backend, ada, bob, game):
        viewers = (ada, bob, backend, backend.with_token("ada", scope="read"))
        tags = [viewer.get(game).headers["ETag"] for viewer in viewers]
        ok(ada.play(game, "E4"))
        tags.append(ada.get(game).headers["ETag"])
        ok(backend.put("/players/bob", json={"name": "Robert"}))
        tags.append(ada.get(game).headers["ETag"])

        assert len(set(tags)) == 6


class TestListing:
    def test_pages_run_from_last_changed_without_gaps_even_on_equal_times(self, backend, ada, game):
        others = [get_id(backend.start_game("ada", None)) for _ in range(6)]
        Game.objects.update(updated_at=Game.objects.first().updated_at)
        ok(ada.play(game, "E4"))

        listed = [summary["id"] for summary in ada.read_all("/games", limit=2)]

        assert listed == [get_id(game), *sorted(others, reverse=True)]

    def test_a_summary_is_the_game_without_its_pieces(self, ada, game):
        view = ada.read(game)
        for name in ("board", "locations", "legal", "deck"):
            del view[name]
        for seat in view["seats"]:
            del seat["id"], seat["settlements"], seat["tiles"], seat["card"]

        assert ada.read("/games") == {"results": [view], "next": None}

    def test_filters(self, backend, stranger, ada, bob, cy, game):
        invitation = bob.start_game("bob", "ada")
        lobby = cy.start_game("cy", None, visibility="public")
        hidden = cy.start_game("cy", None)

        def find(caller, query):
            return {f"/games/{game['id']}" for game in ok(caller.get(f"/games?{query}"))["results"]}

        assert find(backend, "status=&player=&awaiting=&invited=&open=") == {
            game,
            invitation,
            lobby,
            hidden,
        }
        assert find(ada, "") == find(backend, "player=ada") == {game, invitation}
        assert (
            find(ada, "status=Active,finished")
            == find(ada, "status=active&status=finished")
            == {game}
        )
        assert find(backend, "awaiting=ada") == {game}
        assert find(ada, "invited=ada") == {invitation}
        assert find(ada, "open=true") == find(ada, "player=cy") == {lobby}
        assert (
            find(backend, "awaiting=bob") == find(cy, "awaiting=ada") == find(stranger, "") == set()
        )

    @pytest.mark.parametrize("count", [1, 10])
    def test_queries_do_not_grow_with_the_page(
        self, backend, ada, django_assert_num_queries, count
    ):
        for _ in range(count):
            backend.start_game("ada", "bot:easy")

        with django_assert_num_queries(4):  # The key, the games, their seats, their logs.
            assert len(backend.read("/games")["results"]) == count


def test_live_games_are_the_public_ones_that_are_being_played(backend, cy, game):
    live = backend.start_game("ada", "bob", visibility="public")
    backend.start_game("ada", None, visibility="public")
    ok(backend.post(f"{backend.start_game('ada', 'bob', visibility='public')}/abort"))

    for caller in (cy, backend):
        assert [f"/games/{g['id']}" for g in caller.read_all("/games", live=True)] == [live]
