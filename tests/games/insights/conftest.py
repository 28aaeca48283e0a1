import pytest

from games.accounts import sightings
from games.insights import players
from games.insights.totals import add_up_insights


@pytest.fixture(autouse=True)
def _forget_visits(monkeypatch):
    """Those of earlier tests would be taken for visits of the players who now have their keys."""
    monkeypatch.setattr(players, "_unstored", set())


@pytest.fixture
def read(backend):
    """The insights, once a heartbeat and a worker have done their parts."""

    def run(**query):
        sightings.store()
        add_up_insights()
        return backend.read("/app/insights", **query)

    return run


@pytest.fixture
def today(read):
    return lambda: read(days=1)["days"][0]
