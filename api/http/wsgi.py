"""Passing a request to Django's WSGI handler."""

import io
import sys
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_to_bytes

from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404, get_resolver

from api.http.asgi import Scope, read_headers
from api.http.kinds import ORDINARY, Classified
from api.http.replies import LongResponse, Reply, StreamResponse
from api.http.views import ApiView

Environ = dict[str, Any]


def build_environ(scope: Scope, body: bytes) -> Environ:
    environ: Environ = read_headers(scope)
    host, port = scope.get("server") or ("localhost", 80)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(len(body)),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }


def classify(environ: Environ, body: bytes) -> Classified:
    """Ask the request's view what kind of request it is."""
    if environ["REQUEST_METHOD"] == "POST":
        with suppress(Resolver404):
            match = get_resolver().resolve(environ["PATH_INFO"])
            if (view := getattr(match.func, "cls", None)) and issubclass(view, ApiView):
                kind: Classified = view.classify_post(environ, match.kwargs, body)
                return kind
    return ORDINARY


def call(handler: WSGIHandler, environ: Environ, body: bytes) -> Reply:
    head: list[Any] = []

    def start_response(status: str, headers: object, exc_info: object = None) -> Any:
        head[:] = int(status[:3]), headers

    response = handler(environ | {"wsgi.input": io.BytesIO(body)}, start_response)
    if isinstance(response, LongResponse):
        return Reply(head[0], head[1], b"", rest=response)
    try:
        content = b"".join(response)
    finally:
        response.close()
    feed = response.feed if isinstance(response, StreamResponse) else None
    return Reply(head[0], head[1], content, feed)
