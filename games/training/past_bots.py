"""The bots of an earlier commit, read from git. They play by today's rules."""

import atexit
import subprocess
import sys
from functools import cache
from importlib import import_module, invalidate_caches
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from zipfile import ZipFile

import engine

_REPOSITORY = Path(engine.__file__).parents[1]


@cache
def import_bots(commit: str) -> ModuleType:
    """That commit's `engine.bots`, under a name of its own."""
    name = f"bots_of_{commit.encode().hex()}"
    with ZipFile(BytesIO(_export(commit))) as archive:
        archive.extractall(package := Path(_make_folder().name, name))
    for path in package.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"engine.bots", name.encode()))
    invalidate_caches()
    return import_module(name)


@cache
def _make_folder() -> TemporaryDirectory[str]:
    """It lasts as long as the process, since a bot may read its weights at any time."""
    folder = TemporaryDirectory()
    sys.path.append(folder.name)
    atexit.register(folder.cleanup)
    return folder


def _export(commit: str) -> bytes:
    command = ["git", "archive", "--format=zip", f"{commit}:engine/bots"]
    try:
        done = subprocess.run(command, cwd=_REPOSITORY, capture_output=True)
    except FileNotFoundError:
        raise ImportError("git is not installed") from None
    if done.returncode:
        raise ImportError(done.stderr.decode(errors="replace").strip())
    return done.stdout
