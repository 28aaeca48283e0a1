"""A game that an earlier release saved on a device opens as it was, and can be played on."""

import json
from pathlib import Path

import pytest

from engine import LocalGame
from tests.release.compatibility import compare_answers

SAVES = {
    f"{release.stem}-{name}": stored
    for release in sorted(Path(__file__).with_name("saves").iterdir())
    for name, stored in json.loads(release.read_bytes()).items()
}


@pytest.mark.parametrize("stored", SAVES.values(), ids=SAVES)
def test_it_opens_and_plays_on(stored):
    game = LocalGame.load(stored["save"])

    assert list(compare_answers(stored["view"], game.view(0))) == []
    seat = stored["view"]["turn"]["seat"]
    assert game.play(seat, game.hint(seat)["actions"])["version"] > stored["view"]["version"]
