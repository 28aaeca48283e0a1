"""The backup commands of docs/operations.md, for the database that the suite runs on."""

import re
import signal
import subprocess
import sys
import time
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path

import pytest

from games.clocks.outages import SILENCE
from tests.support.client import Api, ok, pick_action, wait_for
from tests.support.installation import DATABASE_URL, Installation
from tests.support.reference import ROOT
from tests.support.services import find_postgres


def read_scripts():
    heading = "PostgreSQL" if DATABASE_URL else "The embedded database"
    sections = re.split(r"\n#{2,3} ", (ROOT / "docs/operations.md").read_text())
    [section] = [section for section in sections if section.startswith(heading)]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


def run(script, installation, folder):
    programs = [sys.executable, *([find_postgres("pg_dump")] if DATABASE_URL else [])]
    path = [*(str(Path(program).parent) for program in programs), installation.env["PATH"]]
    env = installation.env | {"PATH": ":".join(path)}
    subprocess.run(["sh", "-e", "-c", script], env=env, cwd=folder, check=True, timeout=300)


def test_a_restored_backup_has_the_games_and_gives_their_clocks_time_back(installation, tmp_path):
    back_up, restore = read_scripts()
    server = installation.listen()
    backend = Api(server.origin).using(server.find_secrets()[0])
    backend.add_player("ada")
    ada = backend.with_token("ada")
    game = backend.start_game("ada", "bot:easy", turn_seconds=600)
    saved = ok(ada.play(game, pick_action(ada.read(game))))

    run(back_up, installation, tmp_path)
    silent_by = time.monotonic() + SILENCE.total_seconds()
    ok(ada.play(game, pick_action(saved)))
    # A crash leaves SQLite's write-ahead log behind, which must not get into the restored file.
    server.stop(signal.SIGKILL)

    # PostgreSQL is restored into an empty database, and with a Redis that knows nothing.
    with Installation() if DATABASE_URL else nullcontext(installation) as restored:
        run(restore, restored, tmp_path)
        time.sleep(max(0, silent_by - time.monotonic()))
        ada = ada.at(restored.listen().origin)

        since = wait_for(lambda: ada.read_all(f"{game}/log", after=saved["version"]))
        assert [entry["type"] for entry in since] == ["clock_extended"]
        assert ada.read(game, version=saved["version"]) == saved
        old, new = (datetime.fromisoformat(v["turn"]["deadline"]) for v in (saved, ada.read(game)))
        assert new - old > SILENCE
        assert ada.finish_turn(game)["turn"]["number"] == 2
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600]


def test_a_backup_that_fails_leaves_no_file_that_looks_like_one(installation, tmp_path):
    back_up, _ = read_scripts()

    with pytest.raises(subprocess.CalledProcessError):
        # The copy needs more than these 100 blocks.
        run(f"ulimit -f 100\n{back_up}", installation, tmp_path)

    assert [file for file in tmp_path.iterdir() if file.suffix != ".part"] == []
