"""What a release offers that no schema lists: the engine, commands, settings and tasks."""

import ast
import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, get_commands, load_command_class

import engine
from config.celery import app

INTERFACES = Path(__file__).parent / "interfaces"


def list_engine_names():
    """The public names that each module defines. A function's comes with its arguments."""
    found = pkgutil.walk_packages(engine.__path__, "engine.")
    return {module.name: dict(_list_defined(import_module(module.name))) for module in found}


def _list_defined(module):
    for node in ast.parse(inspect.getsource(module)).body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        for name in (getattr(target, "id", getattr(target, "name", "_")) for target in targets):
            if name.startswith("_"):
                continue
            if isinstance(node, ast.FunctionDef):
                yield name, " ".join(inspect.signature(getattr(module, name)).parameters)
            else:
                yield name, None


def list_plumbing():
    app.loader.import_default_modules()
    names = [f"setting {name}" for name in dir(settings) if name.startswith("KINGDOM_")]
    names += [f"task {name}" for name in app.tasks if name.startswith("games.")]
    for name, package in get_commands().items():
        if package in ("api", "config", "games"):
            own = _list_flags(load_command_class(package, name)) - _list_flags(BaseCommand())
            names += [f"command {name}", *(f"command {name} {flag}" for flag in own)]
    return sorted(names)


def _list_flags(command):
    return set(command.create_parser("kingdom", "")._option_string_actions)
