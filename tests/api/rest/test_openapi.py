import re
from unittest import mock

import jsonschema
import pytest

from api.rest.urls import urlpatterns
from tests.support.client import ok
from tests.support.work import run_due_work


@pytest.fixture
def document(nobody):
    return ok(nobody.get(f"{nobody.origin}/api/openapi.json"))


def test_every_route_is_described(document):
    assert len(document["paths"]) == len(urlpatterns)


def test_a_set_of_names_is_closed_in_a_request_and_open_in_an_answer(document):
    shapes = document["components"]["schemas"]

    closed = [name for name, shape in shapes.items() if "enum" in shape]
    assert all(name.endswith("Input") or name.startswith("Known") for name in closed)
    assert "schemas/Known" not in repr(document)
    assert shapes["KnownEntryType"]["enum"] == shapes["EntryType"]["x-extensible-enum"]
    assert "end_turn" in shapes["ActionTypeInput"]["enum"]
    assert "end_turn" in shapes["EntryType"]["x-extensible-enum"]
    jsonschema.validate("traded", shapes["EntryType"])


def test_no_field_of_a_body_has_a_default_but_its_description_names_it(document):
    shapes = document["components"]["schemas"]

    assert "'default'" not in repr(shapes)
    assert shapes["PlayInput"]["properties"]["preview"]["description"].endswith("default `false`.")


def test_events_match_their_schemas(backend, game, document):
    body = document["webhooks"]["event"]["post"]["requestBody"]["content"]["application/json"]
    stream = document["paths"]["/api/v1/events/stream"]["get"]["responses"]["200"]["content"]

    for schema in (body["schema"], stream["text/event-stream"]["x-data-schema"]):
        validator = jsonschema.Draft202012Validator(schema | {"components": document["components"]})
        assert [validator.is_valid(e) for e in backend.read_all("/events")] == [True, True]
        assert not validator.is_valid({"type": "turn.started"})


def test_answers_match_their_schemas(backend, ada, game, document):
    responses = [ada.play(game, "G5", "F5"), ada.play(game, "A1"), ada.post(f"{game}/resign")]
    run_due_work()
    responses += [backend.get(path) for path in (game, f"{game}/log", "/games", "/me", "/rules")]

    assert [response.status_code for response in responses] == [200, 422, *[200] * 6]
    for response in responses:
        path = response.url.path.replace(game, "/games/{game_id}")
        answers = document["paths"][path][response.request.method.lower()]["responses"]
        content = answers.get(str(response.status_code), answers["default"])["content"]
        schema = content[response.headers["Content-Type"]]["schema"]

        jsonschema.validate(response.json(), schema | {"components": document["components"]})


def test_the_docs_page_loads_nothing_from_elsewhere(nobody):
    page = nobody.get(f"{nobody.origin}/api/docs").text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)

    assert len(links) >= 3
    assert all(
        link.startswith("/") and nobody.get(nobody.origin + link).is_success for link in links
    )


def test_the_document_is_made_once_and_has_a_rate_limit(nobody, document, settings):
    settings.KINGDOM_RATE_PER_ADDRESS, url = 2, f"{nobody.origin}/api/openapi.json"

    with mock.patch("api.web.openapi.SchemaGenerator") as generator:
        assert [nobody.get(url).status_code for _ in range(2)] == [200, 429]

    generator.assert_not_called()
