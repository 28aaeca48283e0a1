"""A client that was written against any earlier release keeps working."""

import json
import re

import pytest

from api.graphql.schema import schema
from tests.release import archive
from tests.release.compatibility import (
    ALWAYS_REFUSED,
    _compare_values,
    compare_graphql,
    compare_openapi,
)
from tests.support.client import ok
from tests.support.work import run_due_work

RELEASES = archive.list_releases()
# Release 0.3.0 dropped these. CHANGELOG.md has the upgrade step for each.
DROPPED = [
    "Argument Mutation.play(preview:) was removed.",
    "Argument Query.game(version:) was removed.",
]
GONE = object()
GAMES = "paths|/api/v1/games"
SHAPES = "components|schemas"
TEXT = {"type": "string"}


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_neither_schema_has_a_breaking_change(release, nobody):
    document = ok(nobody.get(f"{nobody.origin}/api/openapi.json"))

    assert compare_openapi(json.loads(archive.read(release, "openapi.json")), document) == []
    dropped = DROPPED if release.name in ("0.1.0", "0.2.0") else []
    assert compare_graphql(archive.read(release, "schema.graphql"), str(schema)) == dropped


def find_breaks(path, value):
    """What breaks if this place in the first release's document gets this value."""
    old, new = (json.loads(archive.read(RELEASES[0], "openapi.json")) for _ in range(2))
    *steps, last = path.split("|")
    place = new
    for step in steps:
        place = place[step]
    if value is GONE:
        del place[last]
    else:
        place[last] = value(place[last]) if callable(value) else value
    return compare_openapi(old, new)


def add(item):
    return lambda items: [*items, item]


@pytest.mark.parametrize(
    ("path", "value", "report"),
    [
        (GAMES, GONE, "GET /api/v1/games is gone"),
        (f"{GAMES}|post", GONE, "POST /api/v1/games is gone"),
        (f"{GAMES}|get|operationId", "games", "another operationId"),
        (f"{GAMES}|get|parameters", [], "query status is gone"),
        (f"{GAMES}|get|parameters", add({"in": "query", "name": "x", "required": 1}), "x is now"),
        (f"{GAMES}|post|responses|201", GONE, "201 is gone"),
        (f"{GAMES}|post|responses|202", {}, "a new success"),
        (f"{GAMES}|post|responses|201|content", {}, "no longer application/json"),
        ("paths|/api/v1/guests|post|security", [{"bearer": []}], "another credential"),
        (f"{SHAPES}|Game|properties|board", GONE, "200.board is gone"),
        (f"{SHAPES}|Game|properties|version", TEXT, "version may now be string"),
        (f"{SHAPES}|Game|properties|id", {"anyOf": [TEXT, {"type": "null"}]}, "may now be null"),
        (f"{SHAPES}|Game|properties|updated_at|format", GONE, "another format"),
        (f"{SHAPES}|ScoreLine|required", [], "lines[].gold may now be missing"),
        (f"{SHAPES}|EntryType|x-extensible-enum", ["build"], "lost the value undo"),
        (f"{SHAPES}|EntryType|enum", ["build"], "another enum"),
        (f"{SHAPES}|PlayInput|required", add("version"), "body.version is now required"),
        (f"{SHAPES}|PlayInput|properties|preview", GONE, "body.preview is gone"),
        (f"{SHAPES}|PlayInput|properties|preview|default", True, "another default"),
        (f"{SHAPES}|PlayInput|properties|actions|maxItems", 31, "tighter maxItems"),
        (f"{SHAPES}|PlayInput|properties|actions|minItems", 2, "tighter minItems"),
        (f"{SHAPES}|ActionInput|properties|to", TEXT, "actions[].to no longer takes null"),
    ],
)
def test_a_breaking_change_of_the_openapi_schema_is_found(path, value, report):
    assert report in "\n".join(find_breaks(path, value))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("paths|/api/v1/news", {"get": {}}),
        (f"{GAMES}|get|parameters", add({"in": "query", "name": "x", "schema": TEXT})),
        (f"{SHAPES}|Game|properties|motto", TEXT),
        (f"{SHAPES}|Game|description", "Other words."),
        (f"{SHAPES}|EntryType|x-extensible-enum", add("traded")),
        (f"{SHAPES}|PlayInput|properties|note", TEXT),
        (f"{SHAPES}|PlayInput|properties|actions|maxItems", 33),
    ],
)
def test_the_openapi_schema_may_grow(path, value):
    assert find_breaks(path, value) == []


@pytest.mark.parametrize(
    ("new", "breaks"),
    [
        ("type Query { gold(seat: Int, round: Int): Int!, rank: Int }", False),
        ("type Query { rank: Int }", True),
        ("type Query { gold(seat: Int): Int }", True),
        ("type Query { gold(seat: Int!): Int! }", True),
    ],
)
def test_a_breaking_change_of_the_graphql_schema_is_found(new, breaks):
    assert bool(compare_graphql("type Query { gold(seat: Int): Int! }", new)) is breaks


def find_input_breaks(old, new):
    return list(_compare_values(old, new, "body", is_input=True))


def test_an_inputs_set_may_be_closed_over_all_of_its_released_values():
    released = {"x-extensible-enum": ["build", "undo"]}

    assert find_input_breaks(released, {"enum": ["build", "undo", "trade"]}) == []
    assert find_input_breaks(released, {"enum": ["build"]}) == ["body has lost the value undo"]


def test_an_inputs_pattern_may_be_dropped_but_not_added_or_changed():
    released = {"pattern": "^[a-z]+$"}

    assert find_input_breaks(released, {}) == []
    assert find_input_breaks({}, released) == ["body has another pattern"]
    assert find_input_breaks(released, {"pattern": "^a+$"}) == ["body has another pattern"]


def test_a_default_may_move_into_the_description():
    released = {"default": False}

    assert find_input_breaks(released, {"description": "Store nothing. By default `false`."}) == []
    for description in ("Store nothing.", "Store nothing. By default `true`."):
        assert find_input_breaks(released, {"description": description}) != []


def test_a_header_may_be_dropped_only_where_it_is_refused(ada):
    def drop(parameters):
        return [part for part in parameters if part["name"] != "X-Player"]

    released = json.loads(archive.read(RELEASES[0], "openapi.json"))["paths"]
    routes = {
        operation["operationId"]: (method, re.sub(r"{\w+}", "ada", path))
        for path, methods in released.items()
        for method, operation in methods.items()
    }
    bodies = {
        "put_player": {"name": "A"},
        "create_webhook": {"url": "https://hooks.invalid/"},
        "redeliver_since": {"since": "2020-01-01T00:00:00Z"},
        "import_record": ada.read(f"{finish_a_game(ada)}/record"),
    }

    assert find_breaks("paths|/api/v1/app|get|parameters", drop) == []
    assert "header X-Player is gone" in "".join(find_breaks(f"{GAMES}|get|parameters", drop))
    for _, name in ALWAYS_REFUSED:
        method, path = routes[name]
        assert ada.request(method, ada.origin + path, json=bodies.get(name)).status_code == 403, (
            name
        )


def finish_a_game(player):
    game = player.start_game("ada", "bot:easy")
    ok(player.post(f"{game}/resign"))
    run_due_work()
    return game
