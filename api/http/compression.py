"""Compressing the APIs' answers, and undoing what compression does to their tags."""

import re

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

from api.http.middleware import Handler
from api.http.replies import LongResponse
from games.common.etags import read_tags

# One game is smaller. Compressing every move's answer would cost a twentieth more CPU.
MIN_BYTES = 4096

# How well an answer compresses can give a secret in it away to someone who sees only its size.
_CREDENTIAL = re.compile(rb"kd_[a-z]+_|whsec_")


class CompressLargeAnswers(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # A stream's response is empty here, and the admin's pages hold CSRF tokens.
        content = getattr(response, "content", b"")
        is_api = request.path_info.startswith(("/api/v1/", "/api/openapi.json", "/graphql"))
        is_large = isinstance(response, LongResponse) or len(content) >= MIN_BYTES
        if is_api and is_large and not _CREDENTIAL.search(content):
            return super().process_response(request, response)
        return response


def restore_tags(get_response: Handler) -> Handler:
    """Django and WhiteNoise compare tags letter by letter."""

    def middleware(request: HttpRequest) -> HttpResponse:
        for header in ("HTTP_IF_MATCH", "HTTP_IF_NONE_MATCH"):
            if tags := read_tags(request.META.get(header, "")):
                request.META[header] = ", ".join(tags)
        return get_response(request)

    return middleware
