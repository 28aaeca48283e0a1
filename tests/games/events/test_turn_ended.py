"""However a turn ends, its player's feed says so, once."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game
from tests.support.client import get_id, ok, pointers
from tests.support.work import check_clocks, later, play_out, run_due_work


def list_turns(player):
    return [e["type"] for e in player.read_all("/events") if e["type"].startswith("turn.")]


@pytest.mark.parametrize("rival", ["bob", "bot:random"])
@pytest.mark.parametrize(
    "end", ["played", "resigned", "aborted", "timed out", "forfeited", "damaged"]
)
def test_each_way_in_which_a_turn_ends_is_told(backend, ada, bob, rival, end):
    rule = "forfeit" if end == "forfeited" else "bot_turn"
    game = backend.start_game("ada", rival, turn_seconds=60, on_timeout=rule)

    if end == "played":
        ada.finish_turn(game)
    elif end == "resigned":
        ok(ada.post(f"{game}/resign"))
    elif end == "aborted":
        ok(backend.post(f"{game}/abort"))
    elif end == "damaged":
        Game.objects.update(version=99)
        ok(backend.post(f"{game}/abort"))
    else:
        with later(seconds=61):
            check_clocks()

    [ended] = [e["data"] for e in ada.read_all("/events") if e["type"] == "turn.ended"]
    assert (ended["game"], ended["players"]) == (get_id(game), ["ada"])
    assert "deadline" not in ended
    assert "turn.ended" not in list_turns(bob)


@pytest.mark.parametrize(("seats", "told"), [(["bob"], 1), (["bob", "cy"], 0)])
def test_a_rivals_resignation_ends_the_turn_only_with_the_game(backend, ada, bob, cy, seats, told):
    game = backend.start_game("ada", *seats)

    ok(bob.post(f"{game}/resign"))
    run_due_work()

    assert list_turns(ada) == ["turn.started", *["turn.ended"] * told]
    assert list_turns(bob) == []


@pytest.mark.slow
def test_in_a_whole_game_each_turn_that_starts_ends(backend, ada):
    play_out(ada, backend.start_game("bot:random", "ada", setup={"seed": "0" * 64}))

    turns = list_turns(ada)

    assert len(turns) > 20
    assert turns == ["turn.started", "turn.ended"] * (len(turns) // 2)


def test_it_costs_a_webhook_nothing_and_a_move_no_read(backend, ada):
    hook = ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)["id"]
    game = backend.start_game("ada", "bot:easy", setup={"preset": "first_game", "cards": ["grass"]})
    before = backend.read_all(f"/webhooks/{hook}/deliveries")

    with CaptureQueriesContext(connection) as queries:
        ok(ada.play(game, "E4", "F4", "E5", "end_turn"))

    assert not any("games_webhook" in query["sql"] for query in queries)
    assert list_turns(ada) == ["turn.started", "turn.ended"]
    assert backend.read_all(f"/webhooks/{hook}/deliveries") == before
    asked = backend.patch(f"/webhooks/{hook}", json={"events": ["turn.ended"]})
    assert pointers(asked) == ["/events/0"]
