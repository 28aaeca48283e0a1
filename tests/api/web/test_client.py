import io
import json
import re
import tarfile
from importlib.metadata import version

import pytest

from api.web import client, typescript
from tests.support.reference import ROOT


def download(nobody):
    return nobody.get(f"{nobody.origin}/api/client.tgz").content


def test_the_package_has_the_servers_version_and_a_type_for_every_operation(nobody):
    with tarfile.open(fileobj=io.BytesIO(download(nobody))) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
        types = archive.extractfile("package/api.d.ts").read().decode()

    paths = nobody.get(f"{nobody.origin}/api/openapi.json").json()["paths"]
    routes = [path.removeprefix("/api/v1") for path, methods in paths.items() for _ in methods]
    assert (manifest["name"], manifest["version"]) == ("kingdom-client", version("kingdom"))
    assert "dependencies" not in manifest
    assert sorted(re.findall(r'^    "(/.*)": \{', types, re.MULTILINE)) == sorted(routes)


def test_every_process_gives_the_same_bytes(nobody, time_machine):
    first = download(nobody)
    client._pack.cache_clear()
    time_machine.move_to("2040-01-01")

    assert download(nobody) == first


@pytest.mark.parametrize(
    ("schema", "written"),
    [
        ({"type": "string", "enum": ["a", "b"]}, '"a" | "b"'),
        ({"type": "string", "x-extensible-enum": ["a"]}, '"a" | (string & {})'),
        ({"type": "array", "items": {"type": ["integer", "null"]}}, "(number | null)[]"),
        ({"type": "object", "additionalProperties": {"const": 1}}, "{ [name: string]: 1 }"),
        ({"description": "Any */ value."}, "unknown"),
    ],
)
def test_a_schema_becomes_a_type(schema, written):
    types = typescript.declare({"components": {"schemas": {"It": schema}}, "paths": {}})

    assert re.match(rf"(/\*\*((?!\*/).)*\*/\n)?export type It = {re.escape(written)};", types)


def test_the_play_page_and_the_offline_example_leave_the_sending_to_the_package():
    scripts = [*ROOT.glob("api/static/play/**/*.js"), ROOT / "docs/examples/offline/upload.js"]
    transport = re.compile(r"\bfetch\(|EventSource|XMLHttpRequest|WebSocket|client/(?!index\.js)")

    assert len(scripts) > 20
    assert [script.name for script in scripts if transport.search(script.read_text())] == []
