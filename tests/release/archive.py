"""What each release left behind, in a folder that is named after its version."""

import gzip
from pathlib import Path

ARCHIVE = Path(__file__).parent / "archive"


def list_releases():
    releases = sorted(folder for folder in ARCHIVE.iterdir() if folder.is_dir())
    assert releases, "run `python -m tests.release.snapshot`"
    return releases


def read(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes()).decode()


def write(release, name, text):
    release.mkdir(parents=True, exist_ok=True)
    (release / f"{name}.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
