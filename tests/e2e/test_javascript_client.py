"""kingdom-client, installed from a server into a folder outside the checkout."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.e2e.lossy_proxy import LossyProxy
from tests.support.client import Api
from tests.support.guides import EXAMPLES, read_examples

TSC = EXAMPLES / "node_modules/.bin/tsc"

pytestmark = [
    pytest.mark.ignores_database_url,
    pytest.mark.skipif(not shutil.which("npm"), reason="it needs Node"),
]


def run(folder, *command, **env):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | env, capture_output=True, text=True, timeout=180
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def project(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(Path(__file__).parent / "javascript", folder, dirs_exist_ok=True)
    (folder / "package.json").write_text('{"type": "module"}')
    npm = {
        "npm_config_cache": str(folder / "cache"),
        "npm_config_noproxy": "127.0.0.1",
        "npm_config_audit": "false",
        "npm_config_update_notifier": "false",
    }
    run(folder, "npm", "install", f"{server.origin}/api/client.tgz", **npm)
    return folder


def test_the_manuals_program_plays_each_move_once_on_a_line_that_loses_answers(project, server):
    (project / "program.js").write_text(*read_examples("client.md", "js"))

    with LossyProxy(server.port) as proxy:
        (project / "url.js").write_text(f"globalThis.url = '{proxy.origin}';")
        run(project, "node", "--import", "./url.js", "program.js")

    moves = [each for each in proxy.exchanges if each.path.endswith("/actions")]
    [game] = {move.path.removeprefix("/api/v1").removesuffix("/actions") for move in moves}
    requests = {move.key: json.loads(move.body) for move in moves}.values()
    sent = [(action["type"], action.get("to")) for body in requests for action in body["actions"]]
    demo = Api(server.origin).using(server.find_secrets()[0])
    view, log = demo.read(game), demo.read_all(f"{game}/log", limit=100)
    played = [e for e in log if e["seat"] == 0 and e["type"] in ("build", "end_turn")]
    assert view["status"] == "finished"
    assert [(entry["type"], entry["to"]) for entry in played] == sent
    assert len(demo.read_all("/games", player=view["seats"][0]["player"]["id"])) == 1
    assert {move.status for move in moves} == {200}
    assert sum(move.is_dropped for move in moves) > 3
    assert sum("/stream" in each.path for each in proxy.exchanges) > 3


@pytest.mark.parametrize("subject", ["requests", "session", "moves", "following", "bare"])
def test_it_keeps_its_promises(project, server, subject):
    key = server.find_secrets()[0]

    run(project, "node", f"{subject}.test.js", URL=server.origin, KEY=key)


@pytest.mark.skipif(not TSC.exists(), reason="it needs `make clients`")
def test_its_types_accept_the_manual_and_refuse_mistakes(project):
    given = "declare const url: string, readGamesAgain: () => void;"
    [program], [requests] = read_examples("client.md", "js"), read_examples("client.md", "ts")
    (project / "manual.ts").write_text(given + program + requests)

    options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"]
    run(project, TSC, *options, "manual.ts", "types.ts")
