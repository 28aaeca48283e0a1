from tests.support.client import ok, refusal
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
    assert cy.read(game, version=1)["seats"][1]["player"] == {"id": None, "name": None}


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
