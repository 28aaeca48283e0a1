import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import psutil
import pytest

from tests.support.client import Api, ok, play_to_the_end, refusal, wait_for
from tests.support.installation import Installation, needs_redis
from tests.support.reference import ROOT


def test_the_first_start_prints_its_secrets_once_and_they_work_after_a_restart(unmigrated):
    first = unmigrated.listen()
    key, password = first.find_secrets()
    assert first.stop() == 0

    second = unmigrated.listen()

    assert second.find_secrets() == []
    assert Api(second.origin).using(key).read("/me")["app"]["id"] == "demo"
    with httpx.Client(base_url=second.origin, follow_redirects=True, trust_env=False) as browser:
        browser.get("/admin")
        form = {
            "username": "operator",
            "password": password,
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        assert "Log entries" in browser.post("/admin/login/?next=/admin/", data=form).text
        form = {
            "code": re.search(r"Enrolment code +(\S+)", first.output)[1],
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        assert "Scan this picture" in browser.post("/admin/second_factor/", data=form).text
        assert browser.get("/static/admin/css/base.css").is_success
        assert "DEBUG" not in browser.get("/nothing").text


def test_the_demo_plays_a_whole_game_and_prints_the_board_and_the_score(
    shared_installation, server
):
    output = shared_installation.run("demo", "--url", server.origin).stdout

    assert "is finished" in output
    assert len(re.findall(r"\b[GCDFTW][01]\b", output)) > 40
    assert re.search(r"Total\W+\d+\W+\d+", output)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_readmes_first_game_works_as_written(server, app_key):
    [script] = re.findall(r"```sh\n(KEY=.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    script = re.sub(r"KEY=.*", f"KEY={app_key}", script).replace(
        "http://127.0.0.1:8000", server.origin
    )
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "no_proxy": "*",
    }

    done = subprocess.run(
        ["sh", "-e", "-c", script], env=env, capture_output=True, text=True, check=True
    )

    assert '"request_id"' not in done.stdout
    assert '"settlements":["E4","F4","E5"]' in done.stdout
    assert '"by":"bot"' in done.stdout


@pytest.mark.ignores_database_url
def test_a_taken_port_is_a_plain_message(shared_installation, server):
    done = shared_installation.run("serve", "--port", str(server.port), check=False)

    assert done.returncode == 1
    assert "Choose another --host or --port" in done.stderr
    assert "Traceback" not in done.stderr


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.ignores_database_url
def test_a_kill_in_a_bots_turn_leaves_no_process_and_the_next_start_finishes_the_game(template):
    with Installation("", "", template=template) as embedded:
        server = embedded.listen()
        backend = Api(server.origin).using(server.find_secrets()[0])
        game = backend.start_game(*["bot:expert"] * 3)
        # By the third turn the experts' process has started, so all that it runs is a search.
        wait_for(lambda: backend.read(game)["turn"]["number"] >= 3)
        log = backend.read_all(f"{game}/log")
        children = psutil.Process(server.pid).children(recursive=True)
        wait_for(lambda: any(child.status() == psutil.STATUS_RUNNING for child in children))

        server.stop(signal.SIGKILL)

        wait_for(lambda: all(map(is_gone, children)))
        backend = backend.at(embedded.listen().origin)
        assert backend.read(game)["status"] == "active"
        wait_for(lambda: backend.read(game)["status"] == "finished", 180)
        assert backend.read_all(f"{game}/log")[: len(log)] == log


@needs_redis
def test_a_game_is_played_through_separate_web_and_worker_processes(installation):
    web = installation.listen("web")
    backend = installation.create_app(web)
    ada = backend.add_player("ada")
    game = backend.start_game("bot:easy", "ada")
    assert ada.read(game)["turn"]["seat"] == 0
    roles = [web, installation.start("worker"), installation.start("scheduler")]

    view = play_to_the_end(ada, game)

    assert sum(seat["gold"] for seat in view["result"]["seats"]) > 0
    for role in roles:
        role.stop()
        assert "Traceback" not in role.output


@pytest.mark.ignores_database_url
def test_a_role_without_redis_says_what_to_do():
    with Installation("", "") as embedded:
        assert "needs REDIS_URL" in embedded.run("worker", check=False).stderr


def test_a_chunked_body_is_read_and_capped(backend):
    def chunks(padding):
        yield b'{"name": "Ada"'
        yield from [b" " * 65536] * padding
        yield b"}"

    assert backend.put("/players/chunked", content=chunks(1)).status_code == 201
    refused = backend.put(
        "/players/chunked", content=chunks(17), headers={"Origin": "https://a.example"}
    )
    assert refusal(refused) == (413, "too_large")
    assert refused.headers["Access-Control-Allow-Origin"] == "*"


def test_stalled_uploads_hold_no_thread_and_are_cut_off(backend, server):
    stalled = [socket.create_connection(("127.0.0.1", server.port), timeout=30) for _ in range(12)]
    for upload in stalled:
        upload.sendall(
            b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
        )

    assert backend.get("/me").is_success

    for upload in stalled:
        with upload:
            assert upload.recv(12) == b"HTTP/1.1 408"


@pytest.mark.parametrize("arguments", ["--version", "version", "serve --version"])
def test_it_tells_its_own_version(unmigrated, arguments):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    assert unmigrated.run(*arguments.split()).stdout == f"{version}\n"
    assert f"## {version}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_time_zones_need_none_from_the_system(unmigrated):
    script = "import zoneinfo; print(zoneinfo.ZoneInfo('Europe/Berlin'))"

    assert "Berlin" in unmigrated.run("shell", "--no-imports", "-c", script, PYTHONTZPATH="").stdout


@pytest.mark.ignores_database_url
def test_a_server_that_cannot_write_is_not_ready_until_it_can():
    with Installation("", "") as installation:
        server = installation.listen()
        process, backend = psutil.Process(server.pid), installation.create_app(server)
        _, hard = usual = process.rlimit(psutil.RLIMIT_FSIZE)

        # To the process, this is a disk with no room left.
        process.rlimit(psutil.RLIMIT_FSIZE, (1, hard))

        assert refusal(backend.put("/players/ada", json={"name": "Ada"})) == (503, "unavailable")
        assert ok(backend.get(f"{server.origin}/readyz"), 503)["database"] == "disk_full"
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        wait_for(lambda: backend.get(f"{server.origin}/readyz").is_success)
