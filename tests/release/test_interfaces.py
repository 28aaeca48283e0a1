"""A program that uses an earlier release's commands or settings keeps working."""

import json

import pytest

from tests.release import archive
from tests.release.interfaces import INTERFACES, list_interfaces
from tests.support.reference import ROOT

pytestmark = pytest.mark.ignores_database_url


@pytest.mark.parametrize("release", archive.list_releases(), ids=lambda release: release.name)
def test_every_command_flag_and_setting_is_there_or_has_its_upgrade_step(release):
    released = json.loads((INTERFACES / f"{release.name}.json").read_text())
    changelog = (ROOT / "CHANGELOG.md").read_text()

    gone = set(released) - set(list_interfaces())

    assert [name for name in gone if f"`{name.split()[-1]}` is gone" not in changelog] == []
