"""Both of our Redis clients must make the same of REDIS_URL."""

import pytest
import trustme
from redis import Redis as Client

from tests.support.client import wait_for
from tests.support.installation import Installation, needs_servers
from tests.support.services import Redis, find_port

pytestmark = needs_servers

TRY_BOTH = """
from config.celery import app
from games.runtime import broker
def attempt(call):
    try:
        return call()
    except Exception as error:
        return "refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
def describe(client):
    return f"db{client.client_info()['db']}"
print(attempt(lambda: describe(broker.get_redis())))
print(attempt(lambda: describe(app.connection_for_write().default_channel.client)))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, authority, port = tmp_path_factory.mktemp("tls"), trustme.CA(), find_port()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        folder / "own.pem"
    )
    options = ["--tls-port", str(port), "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", folder / "own.pem", "--tls-key-file", folder / "own.pem"]
    with Redis(*options) as redis:
        yield {"plain": redis.port, "tls": port, "ca": folder / "ca.pem"}


@pytest.mark.parametrize(
    ("url", "outcome"),
    [
        ("redis://127.0.0.1:{plain}?db=2", "db2"),
        ("rediss://127.0.0.1:{tls}/1", "refused"),
        ("rediss://localhost:{tls}/1?ssl_ca_certs={ca}", "refused"),
        ("rediss://127.0.0.1:{tls}/1?ssl_ca_certs={ca}&ssl_cert_reqs=CERT_REQUIRED", "db1"),
        ("rediss://127.0.0.1:{tls}/3?ssl_cert_reqs=none", "db3"),
    ],
    ids=["options", "unknown authority", "other name", "trusted", "unchecked"],
)
def test_both_clients_read_it_alike(server, url, outcome):
    with Installation("", url.format(**server)) as installation:
        lines = installation.run("shell", "--no-imports", "-c", TRY_BOTH).stdout.splitlines()

    assert [line[: len(outcome)] for line in lines] == [outcome] * 2, lines


@pytest.mark.parametrize("login", ["password=p%40ss%2F1", "username=default&password=p%40ss%2F1"])
def test_both_clients_take_a_password_from_the_query(login):
    with Redis() as redis:
        Client.from_url(redis.url).config_set("requirepass", "p@ss/1")
        with Installation("", f"{redis.url}?{login}") as installation:
            lines = installation.run("shell", "--no-imports", "-c", TRY_BOTH).stdout.splitlines()

    assert [line[:3] for line in lines] == ["db0"] * 2, lines


@pytest.mark.parametrize(
    ("options", "login", "role", "cause"),
    [
        ("--user app on >pw ~* +@all resetchannels", "app:pw@", "web", "channel"),
        ("--user app on >pw ~* +@all -@scripting &*", "app:pw@", "scheduler", "eval"),
        ("--user app on >pw ~* +@all &*", "app:wrong@", "worker", "password"),
        ("--cluster-enabled yes --cluster-port {port}", "", "serve", "cluster mode"),
    ],
)
def test_a_redis_that_would_refuse_us_stops_the_start(options, login, role, cause):
    address = ["--port", "0"] if role in ("web", "serve") else []
    with (
        Redis(*options.format(port=find_port()).split()) as redis,
        Installation("", redis.url.replace("//", f"//{login}")) as installation,
    ):
        process = installation.start(role, *address)

        assert process.wait(120) == 1
        assert (
            cause in process.output.partition("REDIS_URL can't be used")[2].partition("Kingdom")[0]
        )


def test_a_redis_user_needs_only_our_own_keys_and_channels():
    rule = "--user app on >pw ~ours:* resetchannels &ours:* +@all -@dangerous"
    with Redis(*rule.split()) as redis:
        url = redis.url.replace("//", "//app:pw@")
        with Installation("", url, KINGDOM_REDIS_PREFIX="ours:") as installation:
            backend = installation.create_app(server := installation.listen())
            ada = backend.add_player("ada")
            game = backend.start_game("bot:easy", "ada")

            wait_for(lambda: ada.read(game)["legal"])
            assert backend.get(f"{server.origin}/readyz").json()["redis"] == "ok"
