"""The `kingdom` command."""

import os
import sys
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from config.environment import read
from config.loading import freeze_loaded_objects

# These are modules of `games.training`, which need neither Django nor any setting.
TRAINING = ("arena", "train", "tune")


def main() -> None:
    command = sys.argv[1] if sys.argv[1:] else "help"
    # Django would answer both of these with its own version.
    if "--version" in sys.argv or command == "version":
        print(version("kingdom"))
    elif command in TRAINING:
        train(command, *sys.argv[2:])
    elif command == "verify":
        # It uses no database, so it must work, and leave nothing behind, wherever it is run.
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(
                KINGDOM_DATA_DIR=scratch, KINGDOM_ENV="", DATABASE_URL="", REDIS_URL=""
            )
            _manage()
    else:
        if command == "serve" and read("KINGDOM_ENV", "") != "production":
            os.environ.setdefault("KINGDOM_PLAY_PAGE", "true")
        _manage()
        if command in ("help", "--help", "-h") and not sys.argv[2:]:
            print("\n[training]", *TRAINING, sep="\n    ")


def train(command: str, *arguments: str) -> None:
    module = import_module(f"games.training.{command}")
    parser = ArgumentParser(f"kingdom {command}", description=module.__doc__)
    module.add_arguments(parser)
    module.run(**vars(parser.parse_args(arguments)))


def _manage() -> None:
    try:
        # Left to set itself up, Django would hide a bad setting behind "Unknown command".
        with freeze_loaded_objects():
            django.setup()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"kingdom: {error}")
    except OperationalError as error:
        sys.exit(f"kingdom: the database can't be used; check DATABASE_URL. It said: {error}")
