import re

import pytest

from engine.names import GOAL_CARDS
from tests.support.client import get_id, ok, refusal, shown
from tests.support.work import run_due_work


def statuses(view):
    return view["status"], [seat["status"] for seat in view["seats"]]


def test_a_player_invites_and_the_game_starts_when_all_have_joined(ada, bob):
    game = ada.start_game("ada", "bob")
    assert statuses(bob.read(game)) == ("waiting", ["seated", "invited"])
    assert refusal(ada.play(game, "E4")) == (409, "game_not_active")

    joined = ok(bob.post(f"{game}/join"))

    assert statuses(joined) == ("active", ["seated", "seated"])
    assert ok(bob.post(f"{game}/join")) == joined


def test_a_player_must_sit_at_their_own_table(ada, bob):
    assert refusal(ada.create_game("bob", "bot:easy")) == (403, "forbidden")


def test_a_declined_seat_opens_for_someone_else(backend, ada, bob, cy):
    game = ada.start_game("ada", "bob", visibility="public")
    assert refusal(cy.post(f"{game}/join")) == (409, "game_full")

    assert statuses(ok(bob.post(f"{game}/leave"))) == ("waiting", ["seated", "open"])
    assert ok(backend.with_token("cy").post(f"{game}/join"))["my_seat"] == 1

    assert refusal(bob.post(f"{game}/join")) == (409, "game_full")
    assert refusal(cy.post(f"{game}/leave")) == (409, "game_not_active")
    assert cy.read(game, version=1)["seats"][1]["player"] == shown(None, None)


def test_a_table_closes_when_its_creator_leaves(ada):
    game = ada.start_game("ada", None)

    assert ok(ada.post(f"{game}/leave"))["status"] == "aborted"


def test_a_creator_may_abort_only_while_the_game_waits(ada, bob):
    waiting, active = ada.start_game("ada", "bob"), ada.start_game("ada", "bot:easy")

    assert refusal(bob.post(f"{waiting}/abort")) == (403, "forbidden")
    assert refusal(ada.post(f"{active}/abort")) == (403, "forbidden")
    assert ok(ada.post(f"{waiting}/abort"))["end_reason"] == "aborted"
    assert refusal(bob.post(f"{waiting}/join")) == (409, "game_not_active")


def test_resigning_a_two_seat_game_loses_it_whatever_the_gold(ada, game):
    ok(ada.play(game, "E4"))
    ok(ada.post(f"{game}/resign"))
    run_due_work()

    view = ada.read(game)

    assert (view["status"], view["end_reason"]) == ("finished", "resigned")
    assert [(s["rank"], s["gold"] > 0) for s in view["result"]["seats"]] == [(2, True), (1, False)]


def test_a_bot_plays_on_for_a_leaver(backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", "cy")

    view = ok(ada.post(f"{game}/resign"))

    assert (view["seats"][0]["status"], view["seats"][0]["bot"], view["legal"]) == (
        "resigned",
        "easy",
        [],
    )
    assert view["seats"][0]["player"]["id"] == "ada"
    assert refusal(ada.play(game, "E4")) == (409, "not_your_turn")
    run_due_work()
    assert bob.read(game)["turn"]["seat"] == 1


def test_running_scores_show_the_gold_so_far(backend, ada, game):
    setup = {"preset": "first_game", "cards": ["grass"]}
    scored = backend.start_game("ada", "bob", setup=setup, running_scores=True)

    assert ok(ada.play(game, "E4"))["running_result"] is None
    assert [s["gold"] for s in ok(ada.play(scored, "E4"))["running_result"]["seats"]] == [5, 0]


def test_a_code_lets_anyone_join_a_private_table_however_it_is_typed(
    backend, stranger, ada, bob, cy
):
    game = ada.start_game("ada", None)
    code = ada.read(game)["invite_code"]
    typed = f"{code[:4]}-{code[4:]}".lower().replace("0", "o").replace("1", "l")
    token = backend.with_token("bob")
    assert refusal(stranger.add_player("bob").post(f"/invites/{code}/join")) == (404, "not_found")
    assert refusal(token.post("/invites/%00/join")) == (404, "not_found")

    joined = ok(token.post(f"/invites/{typed}/join"))

    assert (joined["status"], joined["my_seat"], joined["invite_code"]) == ("active", 1, None)
    assert ok(token.post(f"/invites/{code}/join")) == joined
    assert refusal(cy.post(f"/invites/{code}/join")) == (409, "game_full")


def test_a_spectator_is_not_shown_the_code(ada, bob):
    assert bob.read(ada.start_game("ada", None, visibility="public"))["invite_code"] is None


def test_the_creator_fills_open_seats_with_bots(ada, bob):
    game = ada.start_game("ada", None, "bob", None, None)
    ok(bob.post(f"{game}/join"))
    assert refusal(bob.post(f"{game}/bots")) == (403, "forbidden")
    assert refusal(ada.post(f"{game}/bots", json={"seat": 2})) == (409, "game_full")

    ok(ada.post(f"{game}/bots", json={"seat": 3, "bot": "random"}))
    view = ok(ada.post(f"{game}/bots"))

    assert (view["status"], [s["bot"] for s in view["seats"]]) == (
        "active",
        [None, "easy", None, "random", "easy"],
    )


def test_a_log_cannot_be_grown_without_end_by_coming_and_going(ada, bob, monkeypatch):
    monkeypatch.setattr("games.tables.seating.MAX_WAITING_ENTRIES", 3)
    game = ada.start_game("ada", None, None)
    ok(bob.post(f"{game}/join"))
    ok(bob.post(f"{game}/leave"))

    assert refusal(bob.post(f"{game}/join")) == (409, "quota_reached")


def test_leavers_rank_last_and_the_earliest_lowest(backend, ada, bob, cy):
    game = backend.start_game("ada", "bob", "cy")
    ada.finish_turn(game)
    ok(ada.post(f"{game}/resign"))
    assert refusal(ada.post(f"{game}/resign")) == (403, "forbidden")
    ok(bob.post(f"{game}/resign"))
    run_due_work()

    assert [seat["rank"] for seat in cy.read(game)["result"]["seats"]] == [3, 2, 1]


def test_the_seen_mark_is_a_players_own_and_only_moves_forward(backend, ada, bob, game):
    tag = bob.get(game).headers["ETag"]

    marks = [ok(bob.post(f"{game}/seen", json={"version": v}))["seen_version"] for v in (2, 1)]

    assert marks == [2, 2]
    assert [
        viewer.read(game)["seen_version"] for viewer in (backend.with_token("bob"), ada, backend)
    ] == [2, 0, None]
    assert bob.get(game).headers["ETag"] != tag
    assert refusal(bob.post(f"{game}/seen", json={"version": 4})) == (404, "not_found")


class TestStarter:
    def test_a_random_starter_keeps_the_seats_numbers(self, backend, ada, bob):
        games = [ok(backend.create_game("ada", "bob", starter="random"), 201) for _ in range(25)]

        assert {(g["first_seat"], g["turn"]["seat"]) for g in games} == {(0, 0), (1, 1)}
        assert {g["seats"][0]["player"]["id"] for g in games} == {"ada"}

    def test_the_oldest_starts_and_only_the_app_reads_the_date(self, backend, ada, bob):
        for name, born in (("ada", "1990-05-01"), ("bob", "1960-05-01")):
            ok(backend.put(f"/players/{name}", json={"name": name, "birth_date": born}))

        game = backend.start_game("bot:easy", "ada", "bob", starter="oldest")

        assert ada.read(game)["first_seat"] == 2
        assert backend.read("/players/bob")["birth_date"] == "1960-05-01"
        assert not any(
            re.search(r"1960-\d\d\b", str(viewer.read(path)))
            for viewer in (ada, bob)
            for path in (game, "/players/bob", "/me")
        )
        assert bob.query('{ player(id: "bob") { birthDate } }') == {"player": {"birthDate": None}}

    def test_a_missing_date_is_named_on_creating_and_on_joining(self, backend, ada):
        game = backend.start_game(None, None, starter="oldest")

        for response in (
            backend.create_game("ada", None, starter="oldest"),
            ada.post(f"{game}/join"),
        ):
            assert refusal(response) == (400, "invalid_request")
            assert "ada has no `birth_date`" in response.json()["detail"]
        assert backend.read(game)["version"] == 0

    @pytest.mark.parametrize(
        "born", ["01/02/1990", "1990-02-30", "2999-01-01", 19900201, "1990-01-01T00:00"]
    )
    def test_what_is_no_birth_date_is_refused(self, backend, born):
        response = backend.put("/players/ada", json={"name": "Ada", "birth_date": born})

        assert refusal(response) == (400, "invalid_request")


class TestRematch:
    @pytest.fixture
    def ended(self, backend, ada, bob):
        options = {
            "turn_seconds": 60,
            "metadata": {"a": 1},
            "setup": {"cards": ["grass"], "exclude_goals": GOAL_CARDS[3:]},
        }
        game = backend.start_game("ada", "bob", "bot:random", **options)
        assert refusal(ada.post(f"{game}/rematch")) == (409, "game_not_active")
        ok(ada.post(f"{game}/resign"))
        ok(bob.post(f"{game}/resign"))
        run_due_work()
        return game

    def test_all_who_ask_get_one_game_with_the_next_seat_first(self, backend, ada, bob, ended):
        asked = ok(ada.post(f"{ended}/rematch"))
        assert statuses(asked) == ("waiting", ["seated", "invited", "seated"])

        new = ok(bob.post(f"{ended}/rematch"))

        assert (
            new["id"]
            == asked["id"]
            == ok(ada.post(f"{ended}/rematch"))["id"]
            == ok(backend.post(f"{ended}/rematch"))["id"]
        )
        assert (new["status"], new["first_seat"], new["rematch_of"]) == ("active", 1, get_id(ended))
        assert (new["turn_seconds"], new["scripted"], set(new["setup"]["goals"])) == (
            60,
            False,
            set(GOAL_CARDS[:3]),
        )
        assert [seat["bot"] for seat in new["seats"]] == [None, None, "random"]
        assert new["deck"]["commitment"] != bob.read(ended)["deck"]["commitment"]
        assert backend.read(f"/games/{new['id']}")["metadata"] == {"a": 1}

    def test_an_erased_players_seat_is_open(self, backend, ended):
        ok(backend.delete("/players/bob"), 204)

        assert statuses(ok(backend.post(f"{ended}/rematch"))) == (
            "waiting",
            ["seated", "open", "seated"],
        )
