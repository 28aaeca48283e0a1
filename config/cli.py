"""The `kingdom` command."""

import os
import sys
import tempfile
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from config.environment import read_text
from config.loading import freeze_loaded_objects

# These use no database, so they must work, and leave nothing behind, wherever they are run.
STORAGELESS = {"arena", "tune", "verify"}


def main() -> None:
    # Django would answer both of these with its own version.
    if "--version" in sys.argv or sys.argv[1:] == ["version"]:
        return print(version("kingdom"))
    if sys.argv[1:2] == ["serve"] and read_text("KINGDOM_ENV") != "production":
        os.environ.setdefault("KINGDOM_PLAY_PAGE", "true")
    if not STORAGELESS & set(sys.argv[1:2]):
        return _run()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(KINGDOM_DATA_DIR=scratch, KINGDOM_ENV="", DATABASE_URL="", REDIS_URL="")
        return _run()


def _run() -> None:
    try:
        # Left to set itself up, Django would hide a bad setting behind "Unknown command".
        with freeze_loaded_objects():
            django.setup()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"kingdom: {error}")
    except OperationalError as error:
        sys.exit(f"kingdom: the database can't be used; check DATABASE_URL. It said: {error}")
