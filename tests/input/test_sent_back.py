"""An answer that is sent back with a PATCH means what it says, also where it says null."""

import pytest

from tests.support.client import ok

HOOK = {"url": "https://hooks.invalid/"}
PROFILE = {"avatar": "fox", "country": "DE"}
# By operation: a path, and a value for each field that its answer shows as null when it is off.
SWITCHED_ON = {
    "change_app": ("/app", {"keep_games_days": 7, "daily_challenge": {}}),
    "change_me": ("/me", PROFILE),
    "change_player": ("/players/ada", PROFILE | {"birth_date": "1990-12-31"}),
    "change_game": ("{game}", {"metadata": {"league": "spring"}}),
    "change_webhook": ("/webhooks/{webhook}", {"events": ["game.finished"]}),
}
# These are null only for an erased player, or for a caller who may not see them.
NEVER_OFF = {"name", "guest", "restricted", "incognito", "expansions", "status"}


@pytest.fixture
def patches(nobody):
    """The fields of each PATCH's body, and those of its answer."""
    document = ok(nobody.get(f"{nobody.origin}/api/openapi.json"))

    def list_fields(message):
        name = message["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return document["components"]["schemas"][name]["properties"]

    return {
        patch["operationId"]: (
            list_fields(patch["requestBody"]),
            list_fields(patch["responses"]["200"]),
        )
        for methods in document["paths"].values()
        if (patch := methods.get("patch"))
    }


def test_each_field_that_can_be_null_in_an_answer_is_listed(patches):
    nullable = {
        (operation, name)
        for operation, (taken, given) in patches.items()
        for name in (taken.keys() & given.keys()) - NEVER_OFF
        if {"type": "null"} in given[name].get("anyOf", ())
    }

    assert nullable == {(key, name) for key, (_, on) in SWITCHED_ON.items() for name in on}


@pytest.mark.parametrize("operation", SWITCHED_ON)
def test_an_earlier_answer_switches_off_what_was_switched_on_since(
    operation, patches, backend, game, sign_up
):
    (path, on), (taken, _) = SWITCHED_ON[operation], patches[operation]
    path = path.format(game=game, webhook=ok(backend.post("/webhooks", json=HOOK), 201)["id"])
    caller = sign_up() if path == "/me" else backend
    earlier = {name: value for name, value in caller.read(path).items() if name in taken}
    assert all(ok(caller.patch(path, json=on))[name] for name in on)

    answer = ok(caller.patch(path, json=earlier))

    assert {name: answer[name] for name in earlier} == earlier


def test_a_client_that_writes_null_for_all_that_it_leaves_out_switches_nothing_off(
    patches, backend
):
    before = ok(backend.patch("/app", json=SWITCHED_ON["change_app"][1]))
    unset = dict.fromkeys(patches["change_app"][0])

    assert ok(backend.patch("/app", json=unset | {"chat": "text"})) == before | {"chat": "text"}
    assert ok(backend.patch("/app", json={"keep_games_days": ""}))["keep_games_days"] == 7


def test_graphql_tells_null_from_left_out_too(backend):
    ok(backend.patch("/app", json=SWITCHED_ON["change_app"][1]))

    backend.query("mutation { changeApp(input: {keepGamesDays: null}) { id } }")

    settings = backend.read("/app")
    assert settings["keep_games_days"] is None
    assert settings["daily_challenge"] is not None


def test_null_does_not_end_a_childs_protection(backend, ada):
    ok(backend.patch("/players/ada", json={"birth_date": "2020-01-01"}))

    refusal = ok(backend.patch("/players/ada", json={"birth_date": None}), 400)

    assert refusal["errors"][0]["pointer"] == "/birth_date"
    assert backend.read("/players/ada")["restricted"]


def test_graphql_removes_nothing_that_is_left_out(sign_up):
    guest = sign_up()
    ok(guest.patch("/me", json=PROFILE))
    rest = 'name: "Gustav", friendsOnly: true, incognito: true'

    assert guest.query(f"mutation {{ changeMe(input: {{{rest}}}) {{ avatar country }} }}") == {
        "changeMe": PROFILE
    }
