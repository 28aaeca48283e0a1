import pytest

from tests.e2e.racing import race
from tests.support.client import graphql_code, ok, refusal, wait_for
from tests.support.installation import Installation, needs_servers
from tests.support.services import Postgres

pytestmark = needs_servers


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def backend(postgres):
    with Installation(postgres.url, "") as installation:
        yield installation.create_app(installation.listen())


def test_requests_get_a_503_while_postgresql_is_away_and_work_again_after(postgres, backend):
    ada, _ = backend.add_player("ada"), backend.add_player("bob")
    game = backend.start_game("ada", "bob")
    view = ada.read(game)
    target = view["legal"][0]["to"][0]

    postgres.stop()
    try:
        assert set(race(lambda _: refusal(ada.get(game)))) == {(503, "unavailable")}
        assert refusal(ada.play(game, target, key="once")) == (503, "unavailable")
        assert graphql_code(ada.graphql("{ me { id } }")) == "unavailable"
        assert ok(ada.get(f"{ada.origin}/readyz"), 503)["database"] == "unreachable"
        ok(ada.get(f"{ada.origin}/healthz"))
    finally:
        postgres.start()

    wait_for(lambda: ada.get(game).is_success)
    assert ok(ada.play(game, target, key="once"))["version"] == view["version"] + 1
