from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, ManagesApp, Moderates, Public
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.shapes.players import Disqualification
from games.common.paging import Page
from games.tournaments import entering, organising, reading, standings
from games.tournaments.shapes import (
    StandingsQuery,
    Tournament,
    TournamentInput,
    TournamentsQuery,
    TournamentStanding,
)


class TournamentsView(ApiView):
    @operation(
        "list_tournaments", {200: Page[Tournament]}, query=TournamentsQuery, permission=Public
    )
    def get(self, request: Request) -> Response:
        """List the app's tournaments, newest first."""
        query = self.read_query(TournamentsQuery)
        return Response(reading.list_tournaments(self.caller, query).to_page())

    @operation(
        "create_tournament",
        {201: Tournament},
        body=TournamentInput,
        idempotent=True,
        permission=ManagesApp,
    )
    def post(self, request: Request) -> Response:
        """Create a Swiss tournament for players to join."""
        requested = self.read_body(TournamentInput)
        return Response(organising.create_tournament(self.caller, requested), 201)


class TournamentView(ApiView):
    @operation("get_tournament", {200: Tournament}, permission=Public)
    def get(self, request: Request, tournament_id: str) -> Response:
        """Read a tournament."""
        return Response(reading.get_tournament(self.caller, tournament_id))


class StandingsView(ApiView):
    @operation(
        "list_standings", {200: Page[TournamentStanding]}, query=StandingsQuery, permission=Public
    )
    def get(self, request: Request, tournament_id: str) -> Response:
        """List a tournament's entrants, best first."""
        query = self.read_query(StandingsQuery)
        return Response(standings.list_standings(self.caller, tournament_id, query).to_page())


class JoinView(ApiView):
    @operation("join_tournament", {200: Tournament}, permission=IsPlayer)
    def post(self, request: Request, tournament_id: str) -> Response:
        """Enter a tournament that has not started."""
        self.read_nothing()
        return Response(entering.join(self.caller, tournament_id))


class LeaveView(ApiView):
    @operation("leave_tournament", {200: Tournament}, permission=IsPlayer)
    def post(self, request: Request, tournament_id: str) -> Response:
        """Withdraw from a tournament, and resign any running game of it."""
        self.read_nothing()
        return Response(entering.leave(self.caller, tournament_id))


class StartView(ApiView):
    @operation("start_tournament", {200: Tournament}, permission=ManagesApp)
    def post(self, request: Request, tournament_id: str) -> Response:
        """Start a tournament now."""
        self.read_nothing()
        return Response(organising.start_tournament(self.caller, tournament_id))


class CancelView(ApiView):
    @operation("cancel_tournament", {200: Tournament}, permission=ManagesApp)
    def post(self, request: Request, tournament_id: str) -> Response:
        """Cancel a tournament, and abort its running games."""
        self.read_nothing()
        return Response(organising.cancel_tournament(self.caller, tournament_id))


class DisqualifyView(ApiView):
    @operation(
        "disqualify_from_tournament", {200: Tournament}, body=Disqualification, permission=Moderates
    )
    def post(self, request: Request, tournament_id: str) -> Response:
        """Take a player out of a tournament and its standings, also after its end."""
        player_id = self.read_body(Disqualification).player
        return Response(organising.disqualify_player(self.caller, tournament_id, player_id))
