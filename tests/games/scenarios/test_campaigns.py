import pytest

from games.common.errors import Problem
from games.models import App, Scenario
from games.scenarios.keeping import prepare_scenario, store_scenarios
from games.scenarios.shapes import ScenarioInput
from tests.support.client import ok, pointers, refusal
from tests.support.scenarios import LEVEL, finish, put, start

# The bot is too far ahead to be caught in one turn.
AHEAD = {"settlements": ["A1", "B1", "C1", "P9", "E4", "E5", "C4"]}
LOST = LEVEL["setup"] | {"start": [{"settlements": []}, AHEAD]}


def list_slugs(caller, **query):
    return [scenario["slug"] for scenario in caller.read_all("/scenarios", **query)]


def test_a_scenario_that_was_stored_without_the_fields_of_a_campaign_has_their_defaults(
    backend, ada
):
    old = {"name": "Old", "bots": ["easy"], "setup": {}, "texts": []}
    Scenario.objects.create(app=App.objects.get(), slug="old", definition=old)
    defaults = {"draft": False, "position": None, "requires": [], "must_win": False, "hints": True}

    assert ada.read("/scenarios/old").items() >= (defaults | {"locked": False}).items()
    assert put(backend, "new").items() >= defaults.items()
    assert ada.read(start(ada, "old"))["hints"]


def test_to_a_player_a_draft_is_like_a_scenario_that_does_not_exist(backend, ada):
    def look():
        answers = [ada.get("/scenarios"), ada.get("/scenarios/a"), ada.post("/scenarios/a/games")]
        counted = ada.query("{ scenarios { totalCount edges { node { slug } } } }")
        return [(a.status_code, a.json().get("detail", a.json())) for a in answers], counted

    before = look()
    put(backend, "a", draft=True)

    assert look() == before
    assert list_slugs(backend) == ["a"]


@pytest.mark.parametrize("limit", [1, 2, 20])
def test_the_list_goes_by_position_and_then_by_age(backend, ada, limit):
    for slug, position in {"e": None, "c": 7, "f": None, "d": 7, "a": 0, "b": 3}.items():
        put(backend, slug, position=position)

    assert list_slugs(ada, limit=limit) == list("abcdef")


def test_a_scenario_is_locked_until_the_player_has_a_star_in_all_that_it_requires(
    backend, ada, bob
):
    put(backend, "a"), put(backend, "b", stars=[90, 91, 92])
    assert put(backend, "c", requires=["a", " B "])["locked"] is False
    finish(ada, "a"), finish(ada, "b")

    answer = ada.post("/scenarios/c/games")
    assert (refusal(answer), answer.json()["params"]) == ((403, "forbidden"), {"requires": ["b"]})
    assert ada.read("/scenarios/c")["locked"]

    put(backend, "b"), finish(ada, "b")
    query = '{ scenario(slug: "c") { locked requires } }'
    assert ada.query(query)["scenario"] == {"locked": False, "requires": ["a", "b"]}
    assert bob.query(query)["scenario"]["locked"]
    start(ada, "c")


def test_a_required_scenario_without_stars_only_needs_to_be_finished(backend, ada):
    put(backend, "a", stars=None), put(backend, "b", requires=["a"])
    assert ada.read("/scenarios/b")["locked"]
    finish(ada, "a")
    assert not ada.read("/scenarios/b")["locked"]


def test_a_required_draft_stands_for_what_it_requires_itself(backend, ada):
    put(backend, "a"), put(backend, "b", requires=["a"], draft=True)
    put(backend, "c", requires=["a", "b"], draft=True), put(backend, "d", requires=["b", "c"])

    assert ada.read("/scenarios/d")["requires"] == ["a"]
    assert ada.post("/scenarios/d/games").json()["params"] == {"requires": ["a"]}
    assert backend.read("/scenarios/d")["requires"] == ["b", "c"]
    finish(ada, "a")
    start(ada, "d")


@pytest.mark.parametrize(
    ("required", "cause"),
    [
        ("a", "a requires a."),
        ("b", "a requires b, which requires a."),
        ("c", "a requires c, which requires b, which requires a."),
        ("typo", "a requires typo, which this app does not have."),
    ],
)
def test_what_could_never_be_unlocked_is_refused(backend, required, cause):
    put(backend, "free"), put(backend, "a")
    put(backend, "b", requires=["a"], draft=True), put(backend, "c", requires=["b"])

    answer = backend.put("/scenarios/a", json=LEVEL | {"requires": ["free", required]})

    assert (refusal(answer), pointers(answer)) == ((400, "invalid_request"), ["/requires/1"])
    assert answer.json()["detail"].endswith(cause)
    assert backend.read("/scenarios/a")["requires"] == []


def test_a_scenario_is_deleted_only_once_no_other_requires_it(backend):
    put(backend, "a"), put(backend, "b", requires=["a"])
    answer = backend.delete("/scenarios/a")
    assert (answer.status_code, answer.json()["params"]) == (400, {"scenario": "b"})
    ok(backend.delete("/scenarios/b"), 204), ok(backend.delete("/scenarios/a"), 204)


def test_scenarios_that_are_stored_together_are_checked_as_they_will_be(backend, settings):
    put(backend, "a"), put(backend, "b", requires=["a"])
    app, settings.KINGDOM_MAX_SCENARIOS = App.objects.get(), 2

    def store(deleted=(), **requires):
        inputs = {slug: ScenarioInput(name=slug, requires=r) for slug, r in requires.items()}
        store_scenarios(app, [prepare_scenario(app, *pair) for pair in inputs.items()], deleted)

    store(a=["b"], b=[])
    store(a=["c"], c=[], deleted=["b"])
    with pytest.raises(Problem, match="limit of 2"):
        store(a=[], d=[], e=[], deleted=["c"])
    assert {row.slug: row.requires for row in app.scenarios.all()} == {"a": ["c"], "c": []}


@pytest.mark.parametrize(("must_win", "stars"), [(False, 3), (True, 0)])
def test_a_loser_earns_stars_unless_they_must_win(backend, ada, must_win, stars):
    put(backend, "a", setup=LOST, stars=[0, 0, 0], must_win=must_win)

    game = finish(ada, "a")

    assert (game["result"]["seats"][0]["rank"], game["stars"]) == (2, stars)
    assert ada.read("/scenarios/a")["best"]["stars"] == stars


@pytest.mark.parametrize(("setup", "locked"), [(LOST, True), (LEVEL["setup"], False)])
def test_a_level_without_stars_that_must_be_won_unlocks_nothing_for_a_loser(
    backend, ada, setup, locked
):
    put(backend, "a", setup=setup, stars=None, must_win=True), put(backend, "b", requires=["a"])
    finish(ada, "a")
    assert ada.read("/scenarios/b")["locked"] is locked


def test_a_winner_earns_stars_if_they_must_win(backend, ada):
    put(backend, "a", must_win=True)
    assert finish(ada, "a")["stars"] == 3


def test_the_coach_keeps_out_of_a_scenario_without_hints(backend, ada):
    put(backend, "a", hints=False)
    game = start(ada, "a")
    assert ada.read(game)["hints"] is False
    assert refusal(ada.get(f"{game}/hint")) == (403, "forbidden")
