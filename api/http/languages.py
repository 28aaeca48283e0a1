"""The languages that a request asks for."""

from django.http import HttpRequest


def list_languages(request: HttpRequest) -> list[str]:
    """In the order given, for texts that an app has written in languages of its own choice."""
    tags = request.headers.get("Accept-Language", "")[:200].lower().split(",")
    return [tag.partition(";")[0].strip() for tag in tags]
