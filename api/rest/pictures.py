from django.http import HttpResponse
from drf_spectacular.utils import OpenApiResponse
from rest_framework.request import Request

from api.http import costs
from api.http.permissions import Public
from api.http.views import LinkableView
from api.rest.openapi import operation
from games.pictures.drawing import draw_game
from games.play.shapes.games import VersionQuery

MEDIA_TYPE = "image/svg+xml"
# Some client generators refuse a route that offers no text or JSON.
AS_TEXT = "text/xml"
PICTURE = OpenApiResponse(str, "The board, the last turn's moves and a legend of the seats.")
# A browser treats an SVG as a document of this origin, and this one holds players' names.
POLICY = "default-src 'none'; sandbox"


class BoardView(LinkableView):
    @operation(
        "draw_board",
        {(200, MEDIA_TYPE): PICTURE, (200, AS_TEXT): PICTURE},
        query=VersionQuery,
        cost=costs.PICTURE,
        permission=Public,
    )
    def get(self, request: Request, game_id: str) -> HttpResponse:
        """Draw a game's board, now or at an earlier version."""
        return HttpResponse(
            draw_game(self.caller, game_id, self.read_query(VersionQuery)),
            content_type=AS_TEXT if request.headers.get("Accept") == AS_TEXT else MEDIA_TYPE,
            headers={"Content-Security-Policy": POLICY},
        )
