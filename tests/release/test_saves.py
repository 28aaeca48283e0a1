"""A game that an earlier release saved on a device opens as it was, and can be played on."""

import json
from pathlib import Path

import pytest

from engine import LocalGame
from tests.release.compatibility import compare_answers

SAVES = sorted(Path(__file__).with_name("saves").iterdir())


@pytest.mark.parametrize("release", SAVES, ids=lambda release: release.stem)
@pytest.mark.parametrize("name", ["base", "nomads", "scenario"])
def test_it_opens_and_plays_on(release, name):
    stored = json.loads(release.read_bytes())[name]

    game = LocalGame.load(stored["save"])

    assert list(compare_answers(stored["view"], game.view(0))) == []
    seat = stored["view"]["turn"]["seat"]
    assert game.play(seat, game.hint(seat)["actions"])["version"] > stored["view"]["version"]
