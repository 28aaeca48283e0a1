"""What a release offers that no schema lists: its commands, their flags, and its settings."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, get_commands, load_command_class

from config.cli import TRAINING

INTERFACES = Path(__file__).parent / "interfaces"


def list_interfaces():
    names = [f"setting {name}" for name in dir(settings) if name.startswith("KINGDOM_")]
    common = _list_flags(BaseCommand().create_parser("kingdom", ""))
    for name, parser in _list_parsers():
        flags = _list_flags(parser) - common
        names += [f"command {name}", *(f"command {name} {flag}" for flag in flags)]
    return sorted(names)


def _list_parsers():
    for name, package in get_commands().items():
        if package in ("api", "config", "games"):
            yield name, load_command_class(package, name).create_parser("kingdom", "")
    for name in TRAINING:
        import_module(f"games.training.{name}").add_arguments(parser := ArgumentParser())
        yield name, parser


def _list_flags(parser):
    return set(parser._option_string_actions)
