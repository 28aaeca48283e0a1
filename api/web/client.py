"""The JavaScript client as an npm package, with the types of exactly this server's API."""

import gzip
import io
import json
import tarfile
from functools import cache
from importlib.metadata import version
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from api.web import openapi, typescript

FOLDER = Path(__file__).parent.parent / "static/client"


@require_safe
@cache_control(public=True, no_cache=True)
def send_package(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_pack(), content_type="application/gzip")


@cache
def _pack() -> bytes:
    """It holds no dates, so every process gives the bytes whose digest npm's lock file has."""
    files = {path.name: path.read_bytes() for path in FOLDER.iterdir()}
    manifest = json.loads(files["package.json"]) | {"version": version("kingdom")}
    files["package.json"] = json.dumps(manifest, indent=2).encode()
    files["api.d.ts"] = typescript.declare(json.loads(openapi.render_document())).encode()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0)
