from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request

from api.live.sse import MEDIA_TYPE, StreamResponse
from api.rest.openapi import operation
from api.views import ApiView
from games.errors import Code, Problem
from games.queries.feeds import LogFeed
from games.shapes.log import StreamQuery

LAST_EVENT_ID = OpenApiParameter(
    "Last-Event-ID", int, "header", description="Resume after this version. It overrides `after`."
)
ANSWERS = {
    (200, MEDIA_TYPE): OpenApiResponse(
        str, "Each event's id is a version, and its data a LogEntry."
    ),
    204: OpenApiResponse(None, "The game has ended, and there is nothing left to send."),
}


class StreamView(ApiView):
    @operation("stream_log", ANSWERS, query=StreamQuery, parameters=[LAST_EVENT_ID])
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Follow the log as Server-Sent Events, until the game ends. Heartbeats are comments."""
        query = self.read_query(StreamQuery)
        try:
            query = StreamQuery.read({"after": request.headers.get("Last-Event-ID") or query.after})
        except Problem:
            raise Problem(Code.INVALID_REQUEST, "Last-Event-ID must be a version.") from None
        feed = LogFeed(self.caller, game_id, query.after)
        # A 204 is what tells an EventSource to stop reconnecting.
        return HttpResponse(status=204) if feed.is_over else StreamResponse(feed)
