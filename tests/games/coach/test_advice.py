from contextlib import suppress
from unittest import mock

from games.models import Advice
from tests.support import tasks
from tests.support.client import get_id, ok, refusal
from tests.support.work import later, run_due_work

HINT = """query($id: ID!) { hint(gameId: $id, language: "de") {
    actions { type tile from to } reasons { text } } }"""


def test_a_hint_is_computed_once_by_a_worker_and_can_be_sent_as_it_is(ada, game):
    ok(ada.play(game, "G5"))
    pending = ada.get(f"{game}/hint")
    assert (pending.status_code, pending.headers["Retry-After"]) == (202, "1")
    assert ada.query(HINT, id=get_id(game)) == {"hint": None}

    tasks.advise("hint")

    hint, german = ada.read(f"{game}/hint"), ada.query(HINT, id=get_id(game))["hint"]
    assert Advice.objects.get().due_at is None
    assert [action["type"] for action in hint["actions"]] == ["build", "build", "end_turn"]
    assert [action["to"] for action in german["actions"]] == [
        action["to"] for action in hint["actions"]
    ]
    assert [reason["text"] for reason in german["reasons"]] != [
        reason["text"] for reason in hint["reasons"]
    ]
    assert ok(ada.play(game, *hint["actions"], version=hint["version"]))["turn"]["seat"] == 1


def test_a_hint_is_for_the_seat_to_move_and_never_in_a_rated_game(backend, ada, bob, game):
    rated = backend.start_game("ada", "bob", rated=True, turn_seconds=60)

    assert refusal(bob.get(f"{game}/hint")) == (409, "not_your_turn")
    assert (
        refusal(backend.get(f"{game}/hint"))
        == refusal(ada.get(f"{rated}/hint"))
        == (403, "forbidden")
    )
    assert refusal(ada.get(f"{game}/review")) == (409, "game_not_active")
    assert not Advice.objects.exists()


def test_pending_advice_is_capped_and_a_hint_that_is_outdated_frees_its_place(
    backend, ada, game, settings
):
    settings.KINGDOM_MAX_PENDING_ADVICE = 1
    other = backend.start_game("ada", "bob")
    ok(ada.get(f"{game}/hint"), 202)
    assert refusal(ada.get(f"{other}/hint")) == (409, "quota_reached")

    ok(ada.play(game, "E4"))

    ok(ada.get(f"{game}/hint"), 202)
    assert Advice.objects.get().version == 4


def test_a_review_covers_every_turn_and_names_the_costliest(backend, ada):
    game = backend.start_game(
        "ada", "bot:random", setup={"preset": "first_game", "cards": ["grass"] * 12}
    )
    for _ in range(4):
        ada.finish_turn(game)
        run_due_work()
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    ok(ada.get(f"{game}/review"), 202)

    tasks.advise("review")

    review = backend.read(f"{game}/review")
    lost = {turn["number"]: turn["gold_lost"] for turn in review["turns"] if turn["seat"] == 0}
    assert [turn["number"] for turn in review["turns"]] == list(range(1, 10))
    assert review["turns"][-1]["gold"] == [
        seat["gold"] for seat in ada.read(game)["result"]["seats"]
    ]
    assert [lost[number] for number in review["seats"][0]["costliest_turns"]] == sorted(
        lost.values()
    )[::-1][:3]
    query = "query($id: ID!) { review(gameId: $id) { turns { goldLost } } }"
    assert len(ada.query(query, id=get_id(game))["review"]["turns"]) == 9


def test_advice_that_keeps_failing_is_dropped(ada, game):
    ok(ada.get(f"{game}/hint"), 202)

    with mock.patch("games.runtime.process_pool.ProcessPool.run", side_effect=KeyError) as think:
        for minutes in range(5):
            with later(minutes=minutes), suppress(KeyError):
                tasks.advise("hint")

    assert (think.call_count, Advice.objects.count()) == (3, 0)


def finish_game(backend, player, name):
    game = backend.start_game(name, "bot:easy")
    ok(player.post(f"{game}/resign"))
    run_due_work()
    return game


def test_a_players_first_review_goes_ahead_of_anothers_second(backend, ada, bob, settings):
    for player, name in ((ada, "ada"), (ada, "ada"), (bob, "bob")):
        ok(player.get(f"{finish_game(backend, player, name)}/review"), 202)
    queue = Advice.objects.order_by("due_at").values_list("asker__external_id", flat=True)
    assert list(queue) == ["ada", "bob", "ada"]
    settings.KINGDOM_REVIEWS_PER_HOUR = 2
    assert refusal(ada.get(f"{finish_game(backend, ada, 'ada')}/review")) == (429, "rate_limited")
