"""An app's document may be larger than other bodies, if a key that may send it does."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.client import ok, refusal

pytestmark = pytest.mark.ignores_database_url

TEXTS = {f"a{letter}": "x" * 2000 for letter in "abcdefghijklmnopqrst"}
SCENARIOS = [{"slug": f"level-{number}", "name": "Level", "texts": TEXTS} for number in range(30)]
BODY = json.dumps({"settings": {}, "ladders": [], "scenarios": SCENARIOS}).encode()


def test_a_large_document_is_read_whole_or_in_chunks(shared_installation, server):
    app = shared_installation.create_app(server)
    assert len(BODY) > 2**20

    assert len(ok(app.put("/app/config", content=BODY))["changes"]) == 30
    assert ok(app.put("/app/config/", content=iter([app.get("/app/config").content]))) == {
        "dry_run": False,
        "changes": [],
    }
    assert ok(app.put("/app/config", content=BODY.ljust(2**24 + 1)), 413)["params"] == {
        "limit": 2**24
    }
    assert refusal(app.patch("/app", content=BODY)) == (413, "too_large")


def test_anyone_else_is_refused_before_the_body_arrives(backend, server):
    reader = ok(backend.post("/app/keys", json={"scopes": ["read"]}), 201)["key"]

    for secret, status in ((reader, 403), ("kd_app_unknown", 401)):
        with closing(HTTPConnection(server.origin.removeprefix("http://"))) as connection:
            headers = {"Authorization": f"Bearer {secret}", "Content-Length": len(BODY)}
            connection.request("PUT", "/api/v1/app/config", headers=headers)
            assert connection.getresponse().status == status
