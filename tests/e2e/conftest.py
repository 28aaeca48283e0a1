"""These tests run the real commands, on PostgreSQL and Redis if the suite is given them."""

import uuid

import pytest

from tests.support.client import Api
from tests.support.installation import Installation


@pytest.fixture
def installation():
    with Installation() as fresh:
        yield fresh


@pytest.fixture(scope="session")
def shared_installation():
    with Installation(KINGDOM_BODY_SECONDS=2) as shared:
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
