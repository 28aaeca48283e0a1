from unittest import mock

from engine import turns
from tests.support.client import ok


def test_the_rules_run_once_for_an_action(ada, game):
    with mock.patch.object(turns, "build", wraps=turns.build) as build:
        ok(ada.play(game, "E4", "F4"))

    assert build.call_count == 2
