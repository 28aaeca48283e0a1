import uuid
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from api.errors import request_id

Handler = Callable[[HttpRequest], HttpResponse]


def identify_request(get_response: Handler) -> Handler:
    """Give each request an id, which its errors and log lines carry too."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request_id.set(uuid.uuid4().hex)
        response = get_response(request)
        response["X-Request-Id"] = request_id.get()
        return response

    return middleware
