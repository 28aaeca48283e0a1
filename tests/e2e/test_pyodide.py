"""The engine's archive under Pyodide, in Node."""

import json
import subprocess

import pytest

from engine.bots import BotLevel
from tests.support.client import wait_for
from tests.support.guides import EXAMPLES, needs_pyodide

pytestmark = [needs_pyodide, pytest.mark.ignores_database_url]

SCRIPT = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
import { startEngine } from "./offline/engine.js";

const call = startEngine(await loadPyodide(), new Uint8Array(readFileSync(process.argv[1])));
const logs = JSON.parse(process.argv[2]).map(({ seats, setup }) => {
  call("new", seats, setup);
  call("play_bots");
  return call("log").result;
});
console.log(JSON.stringify(logs));
"""
# Each seat has three or four turns, so that strong bots plan ahead and also play the ending out.
START = [
    {"settlements": ["L16"], "tiles": ["farm"], "supply": 13},
    {"settlements": ["K8"], "tiles": ["paddock"], "supply": 12},
]
SETUP = {
    "preset": "first_game",
    "start": START,
    "cards": ["grass", "forest", "canyon", "flower"] * 4,
}


def list_moves(log):
    return [[entry[name] for name in ("type", "seat", "tile", "from", "to")] for entry in log]


def test_every_level_moves_as_it_does_on_the_server(backend, tmp_path):
    games = [{"seats": [{"bot": level}] * 2, "setup": SETUP} for level in BotLevel]
    paths = [f"/games/{backend.post('/games', json=game).json()['id']}" for game in games]
    (archive := tmp_path / "engine.zip").write_bytes(
        backend.get(f"{backend.origin}/api/engine.zip").content
    )

    command = ["node", "--input-type=module", "--eval", SCRIPT, archive, json.dumps(games)]
    done = subprocess.run(command, cwd=EXAMPLES, capture_output=True, text=True, timeout=600)

    assert done.returncode == 0, done.stderr[-2000:]
    wait_for(lambda: all(backend.read(path)["result"] for path in paths), 300)
    served = [list_moves(backend.read_all(f"{path}/log")) for path in paths]
    assert [list_moves(log) for log in json.loads(done.stdout)] == served
    assert len({json.dumps(moves) for moves in served}) > 4
