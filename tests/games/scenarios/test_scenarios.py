import pytest

from games.models import App
from games.scenarios.keeping import add_tutorial
from tests.support.client import ok, pick_action, pointers, refusal
from tests.support.work import from_now, run_due_work

SETUP = {
    "preset": "first_game",
    "cards": ["grass"],
    "start": [{"settlements": ["E4", "F4"]}, {"settlements": []}],
}
STEPS = {"name": "First steps", "bots": ["easy"], "turns": 1, "stars": [3, 9, 10], "setup": SETUP}
PATH = "/scenarios/first-steps"


def start(player, path=PATH):
    return f"/games/{ok(player.post(f'{path}/games'), 201)['id']}"


def finish(player, game, *actions):
    ok(player.play(game, *actions))
    run_due_work()
    return player.read(game)


def test_a_player_keeps_their_best_and_sees_no_solution(backend, ada, bob):
    solution = ok(backend.put(PATH, json=STEPS), 201)["solution"]
    assert ok(backend.put(PATH, json=STEPS))["solution"] == solution
    best = finish(ada, start(ada), *solution["actions"])
    worse = finish(ada, start(ada), "F5", "G5", "E5", "end_turn")
    assert (
        best["result"]["seats"][0]["gold"]
        == solution["gold"]
        >= worse["result"]["seats"][0]["gold"]
    )
    [listed] = ada.read("/scenarios")["results"]
    assert (listed["best"], listed["solution"]) == ({"gold": solution["gold"], "stars": 3}, None)
    assert (best["scenario"], best["stars"], bob.read(PATH)["best"]) == ("first-steps", 3, None)
    assert ada.read("/players/ada/stats")["games"] == 0


def test_a_change_leaves_a_running_game_its_position_and_its_stars(backend, ada):
    actions = ok(backend.put(PATH, json=STEPS), 201)["solution"]["actions"]
    game = start(ada)
    ok(backend.put(PATH, json={"name": "Harder", "stars": [97, 98, 99]}))
    assert finish(ada, game, *actions)["stars"] == 3
    ok(backend.delete(PATH), 204)
    record = ada.read(f"{game}/record")
    assert (record["format_version"], record["setup"]["turns"]) == (3, 1)
    assert (
        ok(backend.post("/records", json=record), 201)["setup"]["start"] == record["setup"]["start"]
    )


def test_resigning_earns_no_stars(backend, ada):
    ok(backend.put(PATH, json=STEPS), 201)
    ok(ada.post(f"{(game := start(ada))}/resign"))
    run_due_work()
    assert (ada.read(game)["stars"], ada.read(PATH)["best"]) == (0, None)


def test_an_impossible_position_is_a_400_that_names_the_hex(backend, ada, bob):
    setup = SETUP | {"start": [{"settlements": ["E4", "D1"]}, {}]}
    for answer in (
        backend.put(PATH, json=STEPS | {"setup": setup}),
        backend.create_game("ada", "bob", setup=setup),
    ):
        assert refusal(answer) == (400, "invalid_request")
        assert (pointers(answer), answer.json()["params"]) == (
            ["/setup/start/0/settlements/1"],
            {"hex": "D1"},
        )
    rated = backend.create_game(
        "ada", "bob", rated=True, turn_seconds=60, setup=SETUP | {"cards": None}
    )
    assert pointers(rated) == ["/rated"]


def test_texts_come_in_the_callers_language_and_scenarios_are_capped(backend, ada, settings):
    settings.KINGDOM_MAX_SCENARIOS = 1
    ok(backend.put(PATH, json=STEPS | {"texts": {"en": "Go", "FR": "Allez"}}), 201)
    asked = ["fr-CA,en;q=0.5", "ja", "ja, fr"]
    assert [ok(ada.get(PATH, headers={"Accept-Language": a}))["text"] for a in asked] == [
        "Allez",
        "Go",
        "Allez",
    ]
    assert refusal(backend.put("/scenarios/more", json=STEPS)) == (409, "quota_reached")


def test_graphql_gives_a_text_in_a_language_that_only_the_app_speaks(backend, ada):
    ok(backend.put(PATH, json=STEPS | {"texts": {"en": "Go", "fr": "Allez"}}), 201)
    ada.headers["Accept-Language"] = "fr-CA,en;q=0.5"

    data = ada.query("{ scenarios { edges { node { text } } } }")

    assert data["scenarios"]["edges"] == [{"node": {"text": "Allez"}}]


def test_a_name_is_translated_only_into_a_language_that_was_asked_for(backend, ada):
    texts = [{"language": "de", "name": "Erste Schritte", "text": "Los"}]
    ok(backend.put(PATH, json=STEPS | {"name": "First steps", "texts": texts}), 201)

    shown = [ok(ada.get(PATH, headers={"Accept-Language": tag})) for tag in ("en", "de-AT")]

    assert [(s["name"], s["text"]) for s in shown] == [
        ("First steps", "Los"),
        ("Erste Schritte", "Los"),
    ]


def test_every_lesson_of_the_tutorial_can_earn_three_stars_in_both_languages(backend, ada):
    add_tutorial(App.objects.get())
    lessons = backend.read_all("/scenarios", limit=4)
    assert len(lessons) == 6
    for lesson in lessons:
        game = start(ada, f"/scenarios/{lesson['slug']}")
        assert finish(ada, game, *lesson["solution"]["actions"])["stars"] == 3
        assert [words["language"] for words in lesson["texts"]] == ["en", "de"]


class TestRetries:
    @pytest.mark.parametrize("expansions", [[], ["nomads"]])
    def test_one_begins_at_the_same_position_with_another_deck(
        self, backend, ada, bob, cy, expansions
    ):
        ok(backend.patch("/app", json={"expansions": expansions}))
        game = backend.start_game("ada", "bob", "bot:casual", setup={"expansions": expansions})
        for _ in range(2):
            ada.finish_turn(game), bob.finish_turn(game), run_due_work()
        ok(ada.play(game, pick_action(ada.read(game)), "undo"))
        then = ada.finish_turn(game) and bob.read(game)
        assert refusal(bob.post(f"{game}/retry", json={"version": 1})) == (409, "game_not_active")
        ok(bob.post(f"{game}/resign")), ok(ada.post(f"{game}/resign")), run_due_work()

        retry = ok(bob.post(f"{game}/retry", json={"version": then["version"]}), 201)

        for name in ("board", "locations", "nomads", "legal", "turn"):
            assert retry.get(name) == then.get(name)
        assert [seat["bot"] for seat in retry["seats"]] == ["medium", None, "casual"]
        assert (retry["retry_of"], retry["rated"]) == (then["id"], False)
        assert retry["deck"]["commitment"] != then["deck"]["commitment"]
        assert (
            len(backend.read(f"/games/{retry['id']}")["setup"]["cards"]) == then["turn"]["number"]
        )
        bob.finish_turn(f"/games/{retry['id']}")
        assert pointers(ada.post(f"{game}/retry", json={"version": then["version"]})) == [
            "/version"
        ]

    def test_it_reveals_nothing_of_an_open_challenge(self, backend, ada):
        deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
        challenge = ok(backend.post("/challenges", json=deal), 201)["id"]
        game = f"/games/{ok(ada.post(f'/challenges/{challenge}/attempts'), 201)['id']}"
        ok(ada.post(f"{game}/resign")), run_due_work()
        assert refusal(ada.post(f"{game}/retry", json={"version": 3})) == (403, "forbidden")
