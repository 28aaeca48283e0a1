"""The engine's public names and results, against what release 0.1.0's engine gave."""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest

from tests.release.engine_calls import play_all

pytestmark = pytest.mark.ignores_database_url

RELEASED = json.loads((Path(__file__).parent / "engine-0.1.0.json").read_text())


def test_the_same_seeds_give_the_same_games():
    assert play_all() == RELEASED["games"]


@pytest.mark.parametrize("module", RELEASED["names"])
def test_every_name_is_there_and_takes_the_same_arguments(module):
    for name, arguments in RELEASED["names"][module].items():
        found = getattr(import_module(module), name)
        if arguments is not None:
            old, now = arguments.split(), list(inspect.signature(found).parameters.values())
            assert [parameter.name for parameter in now[: len(old)]] == old
            assert [added.name for added in now[len(old) :] if added.default is added.empty] == []
