from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import ManagesApp, Moderates, Public
from api.http.views import ApiView
from api.rest.openapi import operation
from games.common.paging import Page, PageQuery
from games.ladders import organising, reading
from games.ladders.shapes import Ladder, LadderInput, SeasonDisqualification, SeasonInput


class LaddersView(ApiView):
    @operation("list_ladders", {200: Page[Ladder]}, query=PageQuery, permission=Public)
    def get(self, request: Request) -> Response:
        """List the app's ladders, with how many players wait and the caller's standing."""
        return Response(reading.list_ladders(self.caller, self.read_query(PageQuery)).to_page())


class LadderView(ApiView):
    @operation("get_ladder", {200: Ladder}, permission=Public)
    def get(self, request: Request, slug: str) -> Response:
        """Read a ladder, with the caller's standing."""
        return Response(reading.get_ladder(self.caller, slug))

    @operation("put_ladder", {200: Ladder, 201: Ladder}, body=LadderInput, permission=ManagesApp)
    def put(self, request: Request, slug: str) -> Response:
        """Create or change a ladder. If its season has ended, this begins a new season."""
        _, is_new = organising.put_ladder(self.caller.app, slug, self.read_body(LadderInput))
        return Response(reading.get_ladder(self.caller, slug), 201 if is_new else 200)


class EndView(ApiView):
    @operation("end_season", {200: Ladder}, body=SeasonInput, permission=ManagesApp)
    def post(self, request: Request, slug: str) -> Response:
        """End a season now. Its running games still count, and a monthly ladder starts the next."""
        return Response(organising.end_season(self.caller, slug, self.read_body(SeasonInput)))


class CancelView(ApiView):
    @operation("cancel_ladder", {200: Ladder}, permission=ManagesApp)
    def post(self, request: Request, slug: str) -> Response:
        """Stop a ladder's season without a final table. No season follows it."""
        self.read_nothing()
        organising.cancel(reading.find_ladder(self.caller.app, slug))
        return Response(reading.get_ladder(self.caller, slug))


class DisqualifyView(ApiView):
    @operation(
        "disqualify_from_ladder", {200: Ladder}, body=SeasonDisqualification, permission=Moderates
    )
    def post(self, request: Request, slug: str) -> Response:
        """Take a player out of a season's ranking, also after its end."""
        asked = self.read_body(SeasonDisqualification)
        return Response(organising.disqualify_player(self.caller, slug, asked))
