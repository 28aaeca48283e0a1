"""These tests run the real commands, on PostgreSQL and Redis if the suite is given them."""

import shutil
import uuid
from types import SimpleNamespace

import pytest

from tests.support.client import Api
from tests.support.installation import DATABASE_URL, Installation
from tests.support.services import Redis

# On a busy machine, a burst of requests would otherwise be shed.
PATIENCE = 60


@pytest.fixture
def installation(template):
    with Installation(template=template) as fresh:
        yield fresh


@pytest.fixture
def unmigrated():
    with Installation() as empty:
        yield empty


@pytest.fixture(scope="session")
def shared_installation(template):
    with Installation(
        template=template,
        KINGDOM_BODY_SECONDS=2,
        KINGDOM_HEARTBEAT_SECONDS=1,
        KINGDOM_MAX_STREAMS_PER_PLAYER=3,
        KINGDOM_QUEUE_SECONDS=PATIENCE,
        KINGDOM_WEBHOOKS_ALLOW_PRIVATE=True,
    ) as shared:
        yield shared


@pytest.fixture(scope="session")
def server(shared_installation):
    return shared_installation.listen()


@pytest.fixture(scope="session")
def app_key(shared_installation, server):
    return shared_installation.run("create_app", "Tests").stdout.splitlines()[-1]


@pytest.fixture
def backend(server, app_key):
    with Api(server.origin).using(app_key) as client:
        yield client


@pytest.fixture
def add_player(backend):
    """Tests share an app, so each needs players of its own."""

    def add():
        name = uuid.uuid4().hex
        return name, backend.add_player(name)

    return add


@pytest.fixture(scope="session")
def cluster(template):
    """Separate roles. Only the `other` web process trusts a proxy on loopback."""
    if not (DATABASE_URL and shutil.which("redis-server")):
        pytest.skip("a cluster needs DATABASE_URL and redis-server; run `make test-postgres`")
    limits = {
        "KINGDOM_QUEUE_SECONDS": PATIENCE,
        "KINGDOM_RATE_PER_PLAYER": 1000,
        "KINGDOM_SIGN_UPS_PER_HOUR": 1,
    }
    with (
        Redis() as redis,
        Installation(redis_url=redis.url, template=template, **limits) as installation,
    ):
        installation.start("worker")
        installation.start("scheduler")
        backend = installation.create_app(installation.listen("web"))
        installation.env["KINGDOM_TRUSTED_PROXIES"] = "127.0.0.1"
        yield SimpleNamespace(
            backend=backend, other=installation.listen("web").origin, redis=redis, rate=1000
        )
