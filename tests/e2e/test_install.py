"""Run with `make test ARGS="-m installs"`. The git URL installs the last commit."""

import io
import subprocess
import sys
import tarfile

import httpx
import pytest

from tests.support.client import Api
from tests.support.installation import Installation
from tests.support.reference import ROOT

pytestmark = pytest.mark.installs


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_serves_and_plays(tmp_path, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        uv("build", "--out-dir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", package)

    with Installation("", "", program=[str(tmp_path / "venv/bin/kingdom")]) as installation:
        # No gettext program, nor any other, can be found.
        installation.env["PATH"] = str(tmp_path / "venv/bin")
        server = installation.listen()
        origin, backend = server.origin, Api(server.origin).using(server.find_secrets()[0])

        for path in ("/admin/login/", "/static/admin/css/base.css", "/api/docs"):
            assert httpx.get(origin + path, trust_env=False).status_code == 200, path
        client = httpx.get(f"{origin}/api/client.tgz", trust_env=False).content
        with tarfile.open(fileobj=io.BytesIO(client)) as archive:
            assert {"package/index.js", "package/index.d.ts"} <= set(archive.getnames())
        assert "Wüste" in backend.get("/rules", headers={"Accept-Language": "de"}).text
        assert "is finished" in installation.run("demo", "--url", origin).stdout
