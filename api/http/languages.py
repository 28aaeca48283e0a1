"""The languages that an `Accept-Language` header asks for."""

from django.http import HttpRequest
from django.utils.translation import get_language_from_request


def pick_language(header: str) -> str:
    """The best of the languages that Kingdom's own texts are in."""
    # A WebSocket has no request, and Django reads the header only from one.
    request = HttpRequest()
    request.META["HTTP_ACCEPT_LANGUAGE"] = header
    return get_language_from_request(request)


def list_languages(header: str) -> list[str]:
    """In the order given, for texts that an app has written in languages of its own choice."""
    return [tag.partition(";")[0].strip() for tag in header[:200].lower().split(",")]
