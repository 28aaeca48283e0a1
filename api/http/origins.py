"""Which web sites' pages may call the API for an app."""

import re

from corsheaders.signals import check_request_enabled
from django.conf import settings
from django.db import DatabaseError
from django.dispatch import receiver
from django.http import HttpRequest

from games.common.errors import Code, Problem
from games.models import App, Origin

# A key of `request.META`, which Django's request and DRF's share.
ORIGIN_REFUSED = "kingdom.origin_refused"


class ForeignOrigin(Problem):
    def __init__(self) -> None:
        super().__init__(
            Code.FORBIDDEN, "This app does not list the page's origin in its `origins`."
        )


def check_origin(app: App, origin: str | None, host: str) -> None:
    """Browsers send an origin. The server's own is always allowed."""
    if origin and not _is_own(origin, host) and not _is_listed(origin, app=app):
        raise ForeignOrigin


@receiver(check_request_enabled)
def allow_cors(request: HttpRequest, **kwargs: object) -> bool:
    """Let a preflight pass if any app may allow its origin, since a preflight has no credential.

    `check_origin` then checks the real request against its own app.
    """
    origin = request.headers.get("Origin")
    if not origin or request.META.get(ORIGIN_REFUSED):
        return False
    try:
        return _is_listed(origin) or _may_be_third_party(request, origin)
    except DatabaseError:
        return False


def _may_be_third_party(request: HttpRequest, origin: str) -> bool:
    is_api = re.match(settings.CORS_URLS_REGEX, request.path_info) is not None
    is_foreign = origin.isprintable() and not _is_own(origin, request.headers.get("Host", ""))
    return is_api and is_foreign and App.objects.filter(public_api=True).exists()


def _is_listed(origin: str, **filters: App) -> bool:
    return origin.isprintable() and Origin.objects.filter(origin=origin, **filters).exists()


def _is_own(origin: str, host: str) -> bool:
    """Whether the origin is this server. Apollo iOS sends `wss://host` with `Host: host:443`."""
    scheme, _, own = origin.lower().partition("://")
    default_port = ":443" if scheme in ("https", "wss") else ":80"
    return own.removesuffix(default_port) == host.lower().removesuffix(default_port)
