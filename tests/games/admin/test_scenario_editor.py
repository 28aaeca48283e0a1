"""The scenario editor's forms, its previews and its trials, as its pages use them."""

import json
from unittest.mock import patch

import pytest
from django.contrib.admin.models import LogEntry

from engine.puzzles import solve
from games.admin import scenario_previews
from games.models import App, Scenario
from games.scenarios.keeping import TUTORIAL
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import SCRIPT, find_url, operate
from tests.support.client import ok

# Only one settlement is left to build, so that the search is quick.
PUZZLE = {
    "name": "One",
    "turns": 1,
    "setup": {
        "preset": "first_game",
        "cards": ["grass"],
        "start": [{"settlements": ["E4"], "supply": 1}, {}],
    },
}
QUICK = {"settlements_0": "E4", "supply_0": "1"}
CASTLE = "D4"


@pytest.fixture(autouse=True)
def on_this_thread(request):
    """Starting a process takes a second, so only the slow tests use the real pool."""
    if request.node.get_closest_marker("slow"):
        yield
    else:
        with patch.object(scenario_previews, "run_aside", lambda job: job(lambda: False)):
            yield


@pytest.fixture
def add(admin_client, backend):
    return lambda: OpenForm(admin_client, admin_client.get(find_url(Scenario, "add")))


@pytest.fixture
def edit(admin_client, backend):
    def open_(definition=None, slug="one"):
        if definition:
            assert backend.put(f"/scenarios/{slug}", json=definition).is_success
        url = find_url(Scenario, "change", Scenario.objects.get(slug=slug).pk)
        return OpenForm(admin_client, admin_client.get(url))

    return open_


def preview(form, **edits):
    return form.client.post(find_url(Scenario, "preview"), form.values | edits).json()


def set_stars(gold):
    return {"star_0": 0, "star_1": 0, "star_2": gold}


def test_a_new_scenario_is_a_draft_made_of_its_fields_and_is_added_once(add, backend, ada):
    ok(backend.put("/scenarios/one", json={"name": "One"}), 201)
    typed = {
        "name": "Two",
        "slug": " Two ",
        "rotated_0": "on",
        "goal_0": "miners",
        "bot_0": "",
        "bot_2": "hard",
        "turns": "2",
        "cards": "grass desert",
        "settlements_0": "l16, K18",
        "tiles_0": "M16",
        "settlements_3": "K8",
        "text_0": "Build.\r\nWin.",
        "language_1": "de",
        "title_1": "Zwei",
        "text_1": "Baue.",
        "position": "3",
        "requires": ["one"],
        "must_win": "on",
        "hints": [],
        **set_stars(9),
    }

    form = add()
    pages = [form.send(**typed) for _ in range(2)]

    stored = backend.read("/scenarios/two")
    assert ["is saved" in page.text for page in pages] == [True, True]
    assert LogEntry.objects.count() == 1
    assert [one["slug"] for one in ada.read_all("/scenarios")] == ["one"]
    expected = {"draft": True, "position": 3, "requires": ["one"], "must_win": True, "hints": False}
    assert (expected | {"bots": ["hard"], "stars": [0, 0, 9]}).items() <= stored.items()
    assert [(words["name"], words["text"]) for words in stored["texts"]] == [
        (None, "Build.\nWin."),
        ("Zwei", "Baue."),
    ]
    assert stored["setup"]["sections"][0] == {"name": "tavern", "rotated": True}
    assert stored["setup"]["goals"] == ["miners", "knights", "merchants"]
    assert stored["setup"]["start"] == [
        {"settlements": ["L16", "K18"], "tiles": [{"hex": "M16"}]},
        {"settlements": ["K8"], "tiles": []},
    ]


@pytest.mark.parametrize(
    ("typed", "field", "reason"),
    [
        ({"settlements_1": CASTLE}, "settlements_1", "is a castle"),
        ({"tiles_0": "M16"}, "tiles_0", "next to it"),
        ({"section_1": "tavern"}, "section_0", "named twice"),
        ({"goal_2": ""}, "goal_2", "all three"),
        ({"star_0": 5, "star_1": 4, "star_2": 3}, "star_0", "less gold"),
        ({"bot_0": ""}, "bot_0", "opponent"),
        ({"language_1": "?", "text_1": "Baue."}, "language_1", "no language tag"),
    ],
)
def test_a_refusal_stands_beside_its_field_and_keeps_the_rest(add, edit, typed, field, reason):
    for form in (add(), edit(PUZZLE)):
        page = form.send(**typed, name="Typed", slug="typed")

        [error] = page.context["form"].errors[field]
        assert (reason in error, "/" in error) == (True, False)
        assert OpenForm(form.client, page).values["name"] == ["Typed"]
    assert [row.definition["name"] for row in Scenario.objects.all()] == ["One"]


def test_a_slug_that_is_taken_and_a_circle_are_refused(add, edit, backend):
    edit(PUZZLE)
    edit(PUZZLE | {"requires": ["one"]}, "two")

    assert "has a scenario with this slug" in add().send(name="New", slug="ONE", **QUICK).text
    assert "circle" in edit().send(requires=["two"]).context["form"].errors["requires"][0]
    assert backend.read("/scenarios/one")["name"] == "One"


def test_an_edit_changes_nothing_else_and_keeps_a_change_made_meanwhile(edit, backend):
    lesson = json.loads(TUTORIAL.read_bytes())["tutorial-using-a-tile"] | {"turns": 2}
    form = edit(lesson)
    changed = ok(backend.put("/scenarios/one", json=lesson | {"stars": [4, 5, 6], "hints": False}))

    form.send(name="Two")

    assert backend.read("/scenarios/one") == changed | {"name": "Two"}


def test_edits_that_came_back_with_a_refusal_are_saved_once_it_is_put_right(edit, backend):
    form = edit(PUZZLE)
    refused = form.send(name="Two", language_1="de", title_1="", text_1="Baue.", turns="0")

    OpenForm(form.client, refused).send(turns="1")

    stored = backend.read("/scenarios/one")
    assert (stored["name"], stored["text"]) == ("Two", "Baue.")


def test_a_presets_goals_can_be_left_to_chance_while_its_board_stays(edit, backend):
    edit(PUZZLE).send(goal_0="", goal_1="", goal_2="")

    setup = backend.read("/scenarios/one")["setup"]
    assert setup.keys() == {"sections", "cards", "start"}


def test_a_scenario_that_was_deleted_meanwhile_can_be_added_again_from_its_form(edit, backend):
    form = edit(PUZZLE)
    backend.delete("/scenarios/one")

    again = OpenForm(form.client, form.send(name="Kept"))
    again.url = find_url(Scenario, "add")
    again.send()

    assert backend.read("/scenarios/one")["name"] == "Kept"


def test_a_scenario_that_a_document_moves_keeps_its_open_form_and_its_history(edit, backend):
    edit(PUZZLE).send(name="Renamed")
    form, document = edit(), backend.read("/app/config")
    document["scenarios"].insert(0, {"slug": "zero", "name": "Zero"})
    ok(backend.put("/app/config", json=document))

    form.send(name="Kept")

    assert [one["name"] for one in backend.read_all("/scenarios")] == ["Zero", "Kept"]
    assert [entry.get_edited_object().slug for entry in LogEntry.objects.all()] == ["one", "one"]


@pytest.mark.parametrize("name", ["1.10", "null", "true"])
def test_a_name_that_reads_as_json_stays_text(add, backend, name):
    ok(backend.put("/scenarios/one", json={"name": name}), 201)

    assert backend.read("/app/insights")["scenarios"][0]["name"] == name
    assert f"{name} (one)" in add().client.get(find_url(Scenario, "add")).text


def test_only_a_draft_that_nothing_requires_is_deleted(admin_client, edit, ada):
    edit(PUZZLE | {"draft": True})
    edit(PUZZLE | {"draft": True, "requires": ["one"]}, "two")
    one, two = Scenario.objects.order_by("pk")

    assert "two requires one" in operate(admin_client, one, "delete_draft").text
    assert "exist" not in operate(admin_client, two, "delete_draft").text
    operate(admin_client, one, "publish")
    assert "Only a draft" in operate(admin_client, one, "delete_draft").text

    assert [level["slug"] for level in ada.read_all("/scenarios")] == ["one"]
    assert Scenario.objects.get().solution == one.solution


def test_a_preview_draws_the_board_of_an_impossible_position_and_names_the_hex(add):
    shown = preview(add(), settlements_0=CASTLE, search=1)

    assert CASTLE not in shown["board"]["room"]
    assert (len(shown["faults"]), CASTLE in shown["faults"][0], "reach" in shown) == (
        1,
        True,
        False,
    )


def test_three_stars_are_called_impossible_only_when_every_turn_was_tried(edit, backend):
    form = edit(PUZZLE)
    solution = backend.read("/scenarios/one")["solution"]
    best = solution["gold"]

    def judge(gold, **edits):
        return preview(form, search=1, **set_stars(gold), **edits)["reach"]["verdict"]["kind"]

    assert preview(form, search=1)["reach"]["gold"] == best
    assert [judge(best), judge(best + 1)] == ["reached", "impossible"]
    assert [judge(1, turns=2), judge(900, turns=2), judge(900, cards="")] == [
        "reached",
        "not_found",
        "not_found",
    ]
    assert judge(best, must_win="on", settlements_1="K8 L8 M8 N8") == "not_found"


def test_a_search_that_stopped_early_proves_nothing(add):
    with patch("games.scenarios.rehearsals.solve", lambda state: solve(state, 20)):
        reach = preview(add(), search=1, **set_stars(900))["reach"]

    assert (reach["verdict"]["kind"], "not every way" in reach["finding"]) == ("not_found", True)


@pytest.mark.slow
def test_the_strongest_bots_are_cut_short_and_only_one_search_runs_at_a_time(add):
    form, masters = add(), {f"bot_{n}": "master" for n in range(4)}

    with scenario_previews._JOBS.try_acquire():
        assert preview(form, search=1, turns="", **masters) == {"busy": True}
    with patch.object(scenario_previews, "CPU_SECONDS", 0.1):
        assert "ran out of time" in preview(form, search=1, turns="", **masters)["reach"]["finding"]


@pytest.mark.slow
def test_a_locked_draft_can_be_tried_and_leaves_nothing_behind(support, backend):
    ok(backend.put("/scenarios/zero", json={"name": "Zero"}), 201)
    draft = {"name": SCRIPT, "turns": 2, "stars": [0, 0, 900], "draft": True, "requires": ["zero"]}
    ok(backend.put("/scenarios/one", json=draft), 201)
    url = find_url(Scenario, "try", Scenario.objects.get(slug="one").pk)

    trial = support.post(url).json()
    refused = support.post(url, {"save": trial["save"], "actions": '[{"type": "end_turn"}]'})
    while trial["game"]["legal"]:
        option = next(one for one in trial["game"]["legal"] if one["tile"] is None)
        action = {"type": option["type"], "to": next(iter(option["to"]), None)}
        trial = support.post(url, {"save": trial["save"], "actions": json.dumps([action])}).json()

    assert (trial["game"]["stars"], "Build 3 more" in refused.json()["failure"]) == (2, True)
    assert SCRIPT not in support.get(url).text
    assert (backend.read_all("/games"), backend.read_all("/players")) == ([], [])


def test_support_can_neither_edit_nor_preview(support, backend):
    ok(backend.put("/scenarios/one", json=PUZZLE), 201)
    url, sent = (
        find_url(Scenario, "change", Scenario.objects.get().pk),
        {"app": App.objects.get().slug},
    )

    posts = [url, find_url(Scenario, "add"), find_url(Scenario, "preview")]
    assert [support.post(one, sent).status_code for one in posts] == [403] * 3
    assert "Try it" in support.get(url).text


def test_with_several_apps_the_designer_first_chooses_one(admin_client, backend, stranger):
    theirs, url = stranger.read("/app")["id"], find_url(Scenario, "add")
    assert f'href="?app={theirs}"' in admin_client.get(url).text

    OpenForm(admin_client, admin_client.get(url, {"app": theirs})).send(name="A", slug="a", **QUICK)

    assert Scenario.objects.get().app.slug == theirs
