"""One app's document makes another app match it."""

import json
from unittest import mock

import pytest

from games.accounts.shapes.apps import AppSettings
from games.configuration.shapes import LOCAL_SETTINGS
from games.ladders.shapes import LadderInput
from games.models import App, Scenario
from games.scenarios.shapes import ScenarioInput
from tests.games.scenarios.test_scenarios import STEPS, finish, start
from tests.support.client import ok, pointers, refusal
from tests.support.push_service import make_account
from tests.support.work import later

# Each differs from what a new app, ladder or scenario has.
SETTINGS = {
    "allow_guests": True,
    "public_api": True,
    "keep_games_days": 7,
    "prune_guests": True,
    "chat": "text",
    "guests_in_rated_games": True,
    "rated_clocks": [30],
    "expansions": ["nomads"],
    "daily_challenge": {"bots": ["hard"], "name": "Täglich", "setup": {"expansions": ["nomads"]}},
    "expansion_access": "host",
    "exclude_goals": ["lords"],
    "vacation_days": 0,
    "blocked_words": ["go away, loser", "darn"],
}
LADDER = {
    "name": "Blitz",
    "seats": 3,
    "turn_seconds": 30,
    "bank_seconds": 60,
    "expansions": ["nomads"],
    "rated": False,
    "running_scores": True,
    "visibility": "public",
    "starts_at": "2099-01-01T00:00:00Z",
    "ends_at": "2099-01-31T00:00:00+01:00",
    "repeats_monthly": True,
    "time_zone": "Europe/Berlin",
}
SCENARIO = STEPS | {
    "bots": ["hard"],
    "texts": {"de": "Baue drei Häuser."},
    "draft": True,
    "position": 4,
    "requires": ["zero"],
    "must_win": True,
    "hints": False,
}
TEXTS = {"texts": [{"type": "turn.started", "title": "À toi", "body": "Construis !"}]}
# The rest of an app's row, which no document carries.
OWN_COLUMNS = {"id", "slug", "name", "created_at", "counted_since", "vapid_key"}
OPERATORS_LIMITS = {"requests_per_minute", "games_per_player"}


def furnish(app):
    ok(app.patch("/app", json=SETTINGS))
    ok(app.put("/ladders/blitz", json=LADDER), 201)
    ok(app.put("/scenarios/zero", json={"name": "Zero", "setup": {"expansions": ["nomads"]}}), 201)
    ok(app.put("/scenarios/first-steps", json=SCENARIO), 201)
    ok(app.put("/app/notification_texts/fr", json=TEXTS), 201)


def look(app):
    """Through the other routes, so that what a document forgets still shows."""
    lists = {path: app.read_all(path) for path in ("/scenarios", "/app/notification_texts")}
    ladders = [ladder for ladder in app.read_all("/ladders") if ladder["status"] != "cancelled"]
    return app.read("/app") | {"id": None, "name": None, "ladders": ladders} | lists


def test_no_setting_is_forgotten(staging):
    """A new setting belongs in the samples above, or else among what each app keeps."""
    columns = {field.name for field in App._meta.fields} - OWN_COLUMNS - OPERATORS_LIMITS
    shown = AppSettings.model_fields.keys() - OWN_COLUMNS - {*LOCAL_SETTINGS}
    of_new_app = staging.read("/app/config")["settings"]

    assert columns | shown == of_new_app.keys() == SETTINGS.keys()
    assert all(SETTINGS[name] != value for name, value in of_new_app.items())
    assert LADDER.keys() == LadderInput.model_fields.keys()
    assert SCENARIO.keys() == ScenarioInput.model_fields.keys()


def test_production_comes_to_match_and_a_repeat_changes_nothing(staging, production, changes):
    furnish(staging)

    assert len(changes()) == len(SETTINGS) + 4
    assert look(production) == look(staging)
    assert production.read("/app/config") == staging.read("/app/config")
    assert production.read("/scenarios/first-steps")["solution"]
    with mock.patch("games.scenarios.keeping.solve") as solve:
        assert changes() == []
    solve.assert_not_called()
    assert look(production) == look(staging)


@pytest.mark.parametrize(
    "settings", [None, {}, dict.fromkeys(SETTINGS)], ids=["sent", "{}", "null"]
)
def test_what_is_off_in_staging_is_switched_off(staging, production, settings):
    furnish(production)
    document = staging.read("/app/config")

    ok(
        production.put(
            "/app/config", json=document | ({} if settings is None else {"settings": settings})
        )
    )

    assert look(production) == look(staging)


def test_a_dry_run_lists_the_same_changes_and_makes_none(staging, production, send):
    furnish(staging)
    ok(production.put("/scenarios/zero", json={"name": "Old", "turns": 2}), 201)
    before = look(production)

    planned = ok(send(dry_run=True))

    assert look(production) == before
    assert planned == ok(send()) | {"dry_run": True}
    listed = {change["name"]: (change["before"], change["after"]) for change in planned["changes"]}
    assert listed["keep_games_days"] == (None, 7)
    assert listed["zero"] == (
        {"name": "Old", "setup": {}, "turns": 2},
        {"name": "Zero", "setup": {"expansions": ["nomads"]}, "turns": None},
    )


def test_secrets_and_what_belongs_to_one_environment_stay(staging, production, changes):
    provider = {"issuer": "https://accounts.invalid", "audience": "staging"}
    own = {"origins": ["https://staging.invalid"], "identity_providers": [provider]}
    empty = staging.read("/app/config")
    ok(staging.patch("/app", json=own | {"clocks_paused": True}))
    ok(staging.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)
    ok(staging.put("/app/firebase", json=make_account("https://tokens.invalid/")))
    before = ok(production.patch("/app", json={"origins": ["https://play.invalid"]}))

    assert staging.read("/app/config") == empty
    assert (changes(), production.read("/app")) == ([], before)
    refused = production.put("/app/config", json=empty | {"settings": own})
    assert "PATCH /app" in ok(refused, 400)["detail"]


ON_A_CASTLE = {"preset": "first_game", "start": [{"settlements": ["D4"]}, {}]}


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize(
    ("part", "fields", "pointer"),
    [
        ("scenarios", {"requires": ["nowhere"]}, "/scenarios/1/requires/0"),
        ("scenarios", {"turns": 0}, "/scenarios/1/turns"),
        ("scenarios", {"setup": ON_A_CASTLE}, "/scenarios/1/setup/start/0/settlements/0"),
        ("scenarios", {"slug": "First-Steps"}, "/scenarios"),
        ("settings", {"public_api": False}, "/ladders/0/visibility"),
        ("settings", {"expansions": []}, "/scenarios/1/setup/expansions"),
    ],
)
def test_one_fault_refuses_all_and_is_pointed_at(
    staging, production, part, fields, pointer, dry_run
):
    furnish(staging)
    document, before = staging.read("/app/config"), look(production)
    (document[part] if part == "settings" else document[part][1]).update(fields)

    response = production.put("/app/config", json=document, params={"dry_run": dry_run})

    assert (pointers(response), look(production)) == ([pointer], before)


def test_an_empty_body_or_a_misspelt_dry_run_wipes_nothing(production, send):
    assert pointers(production.put("/app/config")) == ["/settings", "/ladders", "/scenarios"]
    assert pointers(send(dryrun=True)) == ["/dryrun"]


@pytest.mark.parametrize("query", ["dry_run", "dry_run="])
def test_a_dry_run_without_a_value_is_a_dry_run(production, query):
    document = {"settings": {"chat": "text"}, "ladders": [], "scenarios": []}

    assert ok(production.put(f"/app/config?{query}", json=document))["dry_run"]
    assert production.read("/app")["chat"] == "off"


def test_a_scenario_with_results_is_deleted_only_on_request(
    staging, production, ada, send, changes
):
    actions = ok(production.put("/scenarios/first-steps", json=STEPS), 201)["solution"]["actions"]
    ok(production.put("/scenarios/unplayed", json={"name": "Unplayed"}), 201)
    finish(ada, start(ada), *actions)
    expected = [("delete", "first-steps", "delete_played_scenarios"), ("delete", "unplayed", None)]

    refused = send(end_seasons=True)

    assert refusal(refused) == (409, "consent_needed")
    assert refused.json()["params"] == {"needs": {"delete_played_scenarios": ["first-steps"]}}
    assert changes(dry_run=True) == changes(delete_played_scenarios=True) == expected
    assert production.read_all("/scenarios") == []


def test_a_shorter_retention_that_would_delete_games_is_copied_only_on_request(
    staging, production, send, changes
):
    ok(production.post(f"{production.start_game(None, None)}/abort"))

    with later(days=10):
        ok(staging.patch("/app", json={"keep_games_days": 11}))
        assert changes() == [("update", "keep_games_days", None)]
        ok(staging.patch("/app", json={"keep_games_days": 7}))
        refused = send()

        assert refusal(refused) == (409, "consent_needed")
        assert refused.json()["params"] == {"needs": {"delete_old_games": ["keep_games_days"]}}
        assert production.read("/app")["keep_games_days"] == 11
        assert changes(delete_old_games=True) == [("update", "keep_games_days", "delete_old_games")]


def test_the_order_matches_and_players_keep_their_results(staging, production, ada, changes):
    for app, slugs in ((staging, "new b first-steps a"), (production, "a first-steps b")):
        for slug in slugs.split():
            solution = ok(app.put(f"/scenarios/{slug}", json=STEPS), 201)["solution"]
    finish(ada, start(ada), *solution["actions"])

    assert changes() == [("create", "new", None), ("update", None, None)]
    assert look(production) == look(staging)
    assert ada.read("/scenarios/first-steps")["best"]["stars"] == 3


def test_every_list_has_the_documents_order_and_a_later_scenario_comes_last(production):
    for slug in "abc":
        ok(production.put(f"/scenarios/{slug}", json={"name": slug}), 201)
    scenarios = [{"slug": slug, "name": slug} for slug in "cnab"]
    scenarios[-1]["position"] = 1

    ok(production.put("/app/config", json={"settings": {}, "ladders": [], "scenarios": scenarios}))
    for slug in "zyc":
        assert production.put(f"/scenarios/{slug}", json={"name": "Later"}).is_success

    for listed in (
        production.read_all("/scenarios", limit=1),
        production.read("/app/config")["scenarios"],
        production.read("/app/insights")["scenarios"],
    ):
        assert "".join(one["slug"] for one in listed) == "bcnazy"


def test_a_scenario_from_an_earlier_release_is_no_change(staging, production, changes):
    for app in (staging, production):
        ok(app.put("/scenarios/one", json={"name": "One"}), 201)
    earlier = {"name": "One", "bots": ["easy"], "setup": {}, "texts": []}
    Scenario.objects.filter(app__slug=production.read("/app")["id"]).update(definition=earlier)

    assert changes() == []


def test_an_app_takes_its_own_document_after_it_has_dropped_what_a_part_needs(production):
    furnish(production)
    ok(production.patch("/app", json={"expansions": [], "public_api": False}))

    assert ok(production.put("/app/config", json=production.read("/app/config")))["changes"] == []


def test_a_full_app_can_swap_its_scenarios(staging, production, changes, settings):
    settings.KINGDOM_MAX_SCENARIOS = 1
    ok(staging.put("/scenarios/new", json={"name": "New"}), 201)
    ok(production.put("/scenarios/old", json={"name": "Old"}), 201)

    assert changes() == [("create", "new", None), ("delete", "old", None)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_document_that_windows_saved_is_the_same(staging, production, encoding):
    furnish(staging)
    text = json.dumps(staging.read("/app/config"), indent=2, ensure_ascii=False)

    ok(production.put("/app/config", content=text.replace("\n", "\r\n").encode(encoding)))

    assert look(production) == look(staging)
