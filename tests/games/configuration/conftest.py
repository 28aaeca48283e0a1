import pytest

from tests.support.client import ok


@pytest.fixture
def staging(stranger):
    return stranger


@pytest.fixture
def production(backend):
    return backend


@pytest.fixture
def send(staging, production):
    """Sends staging's document to production, with these query parameters."""
    return lambda **query: production.put(
        "/app/config", json=staging.read("/app/config"), params=query
    )


@pytest.fixture
def changes(send):
    """The same, for a request that succeeds. Gives its changes in brief."""
    return lambda **query: [
        (change["action"], change["name"], change["needs"])
        for change in ok(send(**query))["changes"]
    ]
