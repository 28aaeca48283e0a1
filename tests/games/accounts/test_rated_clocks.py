"""The setting itself. The tests of tickets show what it does."""

import pytest

from games.models import App
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import find_url
from tests.support.client import ok, refusal


def test_an_app_starts_with_the_usual_clocks_and_may_choose_others(backend):
    assert backend.read("/app")["rated_clocks"] == [60, 300, 600, 86400, 259200]

    ok(backend.patch("/app", json={"rated_clocks": [30, 90]}))
    assert backend.query("{ app { ratedClocks } }")["app"] == {"ratedClocks": [30, 90]}

    backend.query("mutation { changeApp(input: {ratedClocks: []}) { id } }")
    assert backend.read("/app")["rated_clocks"] == []


@pytest.mark.parametrize("clocks", [[4], [60, 60], [1.5], 60, list(range(5, 26))])
def test_rated_clocks_are_a_short_list_of_times_for_a_turn(backend, clocks):
    assert refusal(backend.patch("/app", json={"rated_clocks": clocks})) == (400, "invalid_request")


def test_an_operator_types_them_with_commas(admin_client, backend):
    form = OpenForm(admin_client, admin_client.get(find_url(App, "change", App.objects.get().pk)))
    assert form.values["rated_clocks"] == ["60, 300, 600, 86400, 259200"]
    assert "errorlist" in form.send(rated_clocks="60, soon").text

    form.send(rated_clocks=" 30,90, ")

    assert backend.read("/app")["rated_clocks"] == [30, 90]
