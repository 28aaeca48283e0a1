import json
import signal
import sys
import time
from datetime import datetime

import pytest

from tests.support.client import ok, wait_for
from tests.support.installation import REDIS_URL


def list_types(viewer, game):
    return [entry["type"] for entry in viewer.read_all(f"{game}/log", after=3)]


def test_time_while_the_service_was_down_is_given_back(installation):
    server = installation.listen()
    backend = installation.create_app(server)
    ada = backend.add_player("ada")
    game = backend.start_game("ada", "bot:easy", turn_seconds=600)
    before = ada.read(game)["turn"]["deadline"]
    server.stop()
    time.sleep(5)

    ada = ada.at(installation.listen().origin)

    assert wait_for(lambda: list_types(ada, game)) == ["clock_extended"]
    given = datetime.fromisoformat(ada.read(game)["turn"]["deadline"]) - datetime.fromisoformat(
        before
    )
    assert given.total_seconds() > 5


@pytest.mark.skipif(not REDIS_URL, reason="separate roles need REDIS_URL")
def test_a_deadline_that_passes_without_a_worker_is_handled_once_on_its_return(installation):
    installation.start("scheduler")
    backend = installation.create_app(installation.listen("web"))
    ada, _ = backend.add_player("ada"), backend.add_player("bob")
    game = backend.start_game("ada", "bob", turn_seconds=5, on_timeout="forfeit")
    time.sleep(7)
    assert list_types(ada, game) == []

    installation.start("worker")
    installation.start("worker")

    wait_for(lambda: ada.read(game)["status"] == "finished")
    assert list_types(ada, game) == ["timed_out", "finished"]


@pytest.mark.ignores_database_url
def test_verify_needs_no_database_and_its_exit_code_tells(backend, unmigrated):
    game = backend.start_game("bot:random", "bot:random")
    wait_for(lambda: backend.read(game)["status"] == "finished")
    (unmigrated.folder / "game.json").write_text(json.dumps(ok(backend.get(f"{game}/record"))))

    runs = [
        unmigrated.run("verify", "game.json", *options, check=False, DATABASE_URL="nonsense")
        for options in ([], ["--commitment", "00"])
    ]

    assert [run.returncode for run in runs] == [0, 1]
    assert not (unmigrated.folder / "data").exists()


# Kingdom, with a system clock that steps back an hour at a signal.
STEPPING = """
import signal, time, time_machine
from config.cli import main
signal.signal(signal.SIGUSR1, lambda *_: time_machine.travel(time.time() - 3600).start())
main()
"""


def test_clocks_go_on_after_the_system_clock_has_stepped_back(installation):
    installation.program = [sys.executable, "-c", STEPPING]
    server = installation.listen()
    backend = installation.create_app(server)
    backend.add_player("ada")
    before = backend.start_game("ada", "bot:easy", turn_seconds=8, on_timeout="forfeit")
    wait_for(
        lambda: set(backend.get(f"{server.origin}/readyz").json().values()) <= {"ok", "unused"}
    )

    server.send_signal(signal.SIGUSR1)

    after = backend.start_game("ada", "bot:easy", turn_seconds=5, on_timeout="forfeit")
    for game in (before, after):
        wait_for(lambda game=game: backend.read(game)["status"] == "finished")
