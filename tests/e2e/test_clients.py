"""The programs in docs/examples, made and run with the tools that client authors use."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.client import get_id, ok
from tests.support.reference import ROOT

MODULES = ROOT / "docs/examples/node_modules"
PYTHON_TOOLS = ROOT / ".venv/clients/bin"

pytestmark = [
    pytest.mark.installs,
    pytest.mark.skipif(
        not (shutil.which("node") and MODULES.exists() and PYTHON_TOOLS.exists()),
        reason="it needs Node and the clients' tools; run `make clients`",
    ),
]


@pytest.fixture
def backend(shared_installation, server):
    return shared_installation.create_app(server, f"Client {os.urandom(8).hex()}")


@pytest.fixture
def examples(tmp_path):
    folder = tmp_path / "examples"
    shutil.copytree(MODULES.parent, folder, ignore=shutil.ignore_patterns(MODULES.name))
    shutil.copy(ROOT / "docs/schema.graphql", tmp_path)
    (folder / MODULES.name).symlink_to(MODULES)
    return folder


@pytest.fixture
def run(examples, backend, ada):
    tools = [MODULES / ".bin", PYTHON_TOOLS, os.environ["PATH"]]
    env = os.environ | {
        "PATH": os.pathsep.join(map(str, tools)),
        "NO_PROXY": "127.0.0.1",
        "URL": backend.origin,
        "KEY": backend.headers["Authorization"].split()[1],
        "TOKEN": ok(backend.post("/players/ada/tokens"), 201)["token"],
    }

    def run(command, status=0):
        done = subprocess.run(
            command, shell=True, cwd=examples, env=env, capture_output=True, text=True, timeout=200
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run


def was_played_out(backend, game_id):
    game = backend.read(f"/games/{game_id.strip()}")
    return game["status"] == "finished" and len(game["seats"][0]["settlements"]) > 20


def test_a_client_from_openapi_typescript_plays_a_game(run, backend, examples):
    run("openapi-typescript $URL/api/openapi.json --output kingdom.d.ts && tsc")

    assert was_played_out(backend, run("node rest.js"))

    source = examples / "rest.ts"
    source.write_text(source.read_text().replace('"end_turn"', '"endturn"'))
    assert '"endturn"' in run("tsc", status=2)


def test_a_client_from_openapi_python_client_plays_a_game(run, backend, examples):
    run(
        "openapi-python-client generate --url $URL/api/openapi.json --meta none"
        " --output-path kingdom_client --fail-on-warning"
    )

    assert was_played_out(backend, run("python rest.py"))
    assert (examples / "board.svg").read_text().startswith("<svg")


def test_apollo_plays_a_game_with_previews_and_past_states_in_its_cache(run, backend):
    assert was_played_out(backend, run("node apollo.js"))


def test_relay_pages_a_players_games_and_fetches_each_again(run, backend):
    games = [get_id(backend.start_game("ada", "bot:easy")) for _ in range(5)]

    run("relay-compiler")

    assert run("node relay/games.mjs").split() == games[::-1]


def test_the_audit_of_graphql_over_http(run):
    results = json.loads(run("node audit.js"))

    assert len(results) > 50
    assert [found["id"] for found in results if found["status"] in ("error", "warn")] == []
