"""The engine as one archive, so that a client plays by exactly this server's rules."""

import io
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

import engine


# With `no-cache`, a client keeps its copy and asks each time whether that is still current.
@require_safe
@cache_control(public=True, no_cache=True)
def send_archive(request: HttpRequest) -> HttpResponse:
    headers = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "etag"}
    return HttpResponse(_pack(), content_type="application/zip", headers=headers)


@cache
def _pack() -> bytes:
    """It holds no dates, so every process gives the same bytes and the same ETag."""
    folder, packed = Path(engine.__file__).parent, io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.json")]):
            name = path.relative_to(folder.parent).as_posix()
            archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)
    return packed.getvalue()
