"""The play page. It is only a shell: its scripts are a client of the public API like any other."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt

from api.http import errors
from games.common.errors import Code, Problem

POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "manifest-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        # With this, a browser refuses any string that a script tries to use as markup.
        "require-trusted-types-for 'script'",
    ]
)


@csrf_exempt  # It changes nothing, and a stray POST should get a problem and not Django's HTML.
@cache_control(no_cache=True)
def show_page(request: HttpRequest) -> HttpResponse:
    if not settings.KINGDOM_PLAY_PAGE:
        detail = "This server has no play page; /api/docs describes its API."
        return errors.answer(Problem(Code.NOT_FOUND, detail))
    if request.method in ("GET", "HEAD"):
        response = render(request, "play.html", {"app": settings.KINGDOM_PLAY_APP})
        response["Content-Security-Policy"] = POLICY
    else:
        response = errors.answer(Problem(Code.METHOD_NOT_ALLOWED, "The API is under /api/v1."))
        response["Allow"] = "GET, HEAD"
    return response
