"""The Compose file's own commands and settings, run as processes since no Docker engine is here."""

import json
import os
import secrets
import shutil
import subprocess

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import Api, play_to_the_end, wait_for
from tests.support.installation import DATABASE_URL, REDIS_URL, Installation
from tests.support.reference import ROOT
from tests.support.services import find_port

COMPOSE = os.environ.get("DOCKER_COMPOSE") or shutil.which("docker-compose")
FILLED_IN = {
    "POSTGRES_PASSWORD": secrets.token_hex(32),
    "KINGDOM_SECRET_KEY": secrets.token_hex(32),
    "KINGDOM_ALLOWED_HOSTS": "127.0.0.1",
    "KINGDOM_PUSH_CONTACT": "mailto:ops@example.com",
    "KINGDOM_TRUSTED_PROXIES": "127.0.0.1",
    "KINGDOM_METRICS_TOKEN": secrets.token_hex(8),
}
needs_compose = pytest.mark.skipif(not COMPOSE, reason="docker-compose is not installed")


def read_compose_file(**env):
    command = [
        COMPOSE,
        "--file",
        ROOT / "docker/compose.yaml",
        "--env-file",
        ROOT / "docker/example.env",
    ]
    return subprocess.run(
        [*command, "config", "--format", "json"], env=env, capture_output=True, text=True
    )


@needs_compose
@pytest.mark.parametrize("missing", ["POSTGRES_PASSWORD", "KINGDOM_SECRET_KEY"])
def test_the_compose_file_has_no_default_secret(missing):
    done = read_compose_file(**FILLED_IN | {missing: ""})

    assert done.returncode != 0
    assert missing in done.stderr


@pytest.mark.ignores_database_url
@needs_compose
def test_every_container_rotates_its_log():
    services = json.loads(read_compose_file(**FILLED_IN).stdout)["services"].values()

    assert all({"max-size", "max-file"} <= set(one["logging"]["options"]) for one in services)


@pytest.mark.parametrize(("whole", "more"), [("", ""), ("true", "; includeSubDomains; preload")])
def test_hsts_binds_the_whole_domain_only_if_asked(whole, more):
    script = (
        "from django.test import Client\n"
        "answer = Client().get('/healthz', secure=True, headers={'Host': 'localhost'})\n"
        "print(answer['Strict-Transport-Security'])"
    )

    with Installation(
        "", "", KINGDOM_HTTPS="true", KINGDOM_HSTS_WHOLE_DOMAIN=whole
    ) as installation:
        header = installation.run("shell", "--no-imports", "-c", script).stdout

    assert header == f"max-age=31536000{more}\n"


def test_missing_production_settings_stop_the_start_with_a_plain_message():
    with Installation("", "", KINGDOM_ENV="production", KINGDOM_SECRET_KEY="short") as installation:
        done = installation.run("web", check=False)

    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    for name in ("DATABASE_URL", "REDIS_URL", "KINGDOM_SECRET_KEY", "KINGDOM_ALLOWED_HOSTS"):
        assert name in done.stderr
    assert "KINGDOM_PUSH_CONTACT" in done.stderr


@needs_compose
@pytest.mark.skipif(not (DATABASE_URL and REDIS_URL), reason="needs DATABASE_URL and REDIS_URL")
def test_the_compose_files_roles_play_a_game(unmigrated):
    services = json.loads(read_compose_file(**FILLED_IN).stdout)["services"]
    settings = {k: v for k, v in services["web"]["environment"].items() if k.startswith("KINGDOM_")}
    unmigrated.env |= settings | {"TMPDIR": str(unmigrated.folder)}
    port = str(find_port())

    def localise(words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", port) for word in words[1:]]

    assert "no issues" in unmigrated.run("check", "--deploy", "--fail-level", "WARNING").stdout
    assert unmigrated.run("alive", check=False).returncode == 1
    unmigrated.run(*localise(services["migrate"]["command"]))
    roles = [
        unmigrated.start(*localise(services[name]["command"]))
        for name in ("web", "worker", "thinker", "scheduler")
    ]
    web = roles[0]
    web.origin = f"http://127.0.0.1:{port}"
    wait_for(web.answers)
    key = unmigrated.run("create_app", "Ours").stdout.strip()
    assert httpx.get(f"{web.origin}/api/v1/me", trust_env=False).status_code == 301

    def call_as(**headers):
        # A new connection for each request spreads them over both web processes.
        return Api(
            web.origin, headers={"X-Forwarded-Proto": "https", "Connection": "close", **headers}
        )

    backend = call_as(Authorization=f"Bearer {key}")
    backend.put("/players/secret-ada", json={"name": "Ada"})
    ada = call_as(Authorization=f"Bearer {key}", **{"X-Player": "secret-ada"})
    play_to_the_end(ada, backend.start_game("secret-ada", "bot:medium"))
    asked = [backend.get("/me") for _ in range(30)]

    def count_me():
        text = (
            call_as(Authorization=f"Bearer {settings['KINGDOM_METRICS_TOKEN']}")
            .get(f"{web.origin}/metrics")
            .text
        )
        samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
        return sum(s.value for s in samples if s.labels.get("route") == "/api/v1/me")

    wait_for(lambda: count_me() == 30)
    wait_for(lambda: set(backend.get(f"{web.origin}/readyz").json().values()) == {"ok"})
    assert backend.get(f"{web.origin}/").status_code == 404
    subprocess.run(
        [unmigrated.program[0], *localise(services["web"]["healthcheck"]["test"][1:])],
        check=True,
        env={},
    )
    unmigrated.run(*localise(services["worker"]["healthcheck"]["test"][1:]))
    assert not (unmigrated.folder / "data").exists()

    assert [role.stop() for role in roles] == [0] * 4
    lines = [json.loads(line) for line in web.output.splitlines()]
    assert asked[0].headers["X-Request-Id"] in {line["request_id"] for line in lines}
    for role in roles:
        assert not any(text in role.output for text in (key, "secret-ada", "Traceback"))
