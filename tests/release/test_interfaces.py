"""A program that uses an earlier release's engine, commands, settings or tasks keeps working."""

import inspect
import json
from importlib import import_module

import pytest

from tests.release import archive
from tests.release.engine_calls import play_all
from tests.release.interfaces import INTERFACES, list_plumbing

pytestmark = pytest.mark.ignores_database_url


@pytest.fixture(params=archive.list_releases(), ids=lambda release: release.name)
def released(request):
    return json.loads((INTERFACES / f"{request.param.name}.json").read_text())


def test_the_same_seeds_give_the_same_games(released):
    assert play_all(released["games"]) == released["games"]


def test_every_name_of_the_engine_is_there_and_takes_the_same_arguments(released):
    for module, names in released["names"].items():
        for name, arguments in names.items():
            found = getattr(import_module(module), name)
            if arguments is not None:
                old, now = arguments.split(), list(inspect.signature(found).parameters.values())
                assert [parameter.name for parameter in now[: len(old)]] == old, name
                assert all(added.default is not added.empty for added in now[len(old) :]), name


def test_every_command_flag_setting_and_task_is_there(released):
    assert set(released["plumbing"]) - set(list_plumbing()) == set()
