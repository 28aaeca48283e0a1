from io import BytesIO
from zipfile import ZipFile

from tests.support.reference import ROOT


def test_the_archive_has_every_file_of_the_engine(nobody):
    files = (path for path in (ROOT / "engine").rglob("*") if path.is_file())
    names = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}

    archive = ZipFile(BytesIO(nobody.get(f"{nobody.origin}/api/engine.zip").content))

    assert set(archive.namelist()) == names
