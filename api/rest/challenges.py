from rest_framework.request import Request
from rest_framework.response import Response

from api.http.permissions import IsPlayer, ManagesApp, Moderates, Public
from api.http.views import ApiView
from api.rest.openapi import operation
from games.accounts.shapes.players import Disqualification
from games.challenges import attempts, creating, leaderboard, reading, repairs
from games.challenges.shapes import (
    AttemptsQuery,
    Challenge,
    ChallengeInput,
    ChallengeLeaderboard,
    ChallengesQuery,
)
from games.common.paging import Page
from games.play.shapes.games import Game


class ChallengesView(ApiView):
    @operation("list_challenges", {200: Page[Challenge]}, query=ChallengesQuery, permission=Public)
    def get(self, request: Request) -> Response:
        """List the app's challenges, newest first."""
        query = self.read_query(ChallengesQuery)
        return Response(reading.list_challenges(self.caller, query).to_page())

    @operation(
        "create_challenge",
        {201: Challenge},
        body=ChallengeInput,
        idempotent=True,
        permission=ManagesApp,
    )
    def post(self, request: Request) -> Response:
        """Set one deal for all players."""
        return Response(creating.create_challenge(self.caller, self.read_body(ChallengeInput)), 201)


class ChallengeView(ApiView):
    @operation("get_challenge", {200: Challenge}, permission=Public)
    def get(self, request: Request, challenge_id: str) -> Response:
        """Read a challenge, with the caller's own attempt."""
        return Response(reading.get_challenge(self.caller, challenge_id))


class AttemptsView(ApiView):
    @operation("attempt_challenge", {200: Game, 201: Game}, permission=IsPlayer)
    def post(self, request: Request, challenge_id: str) -> Response:
        """Begin the caller's one game of a challenge. A repeat gives that game as it is now."""
        self.read_nothing()
        game, is_new = attempts.attempt(self.caller, challenge_id)
        return Response(game, 201 if is_new else 200)


class LeaderboardView(ApiView):
    @operation(
        "get_challenge_leaderboard",
        {200: ChallengeLeaderboard},
        query=AttemptsQuery,
        permission=Public,
    )
    def get(self, request: Request, challenge_id: str) -> Response:
        """List finished attempts by their lead over the best bot, and then by gold."""
        query = self.read_query(AttemptsQuery)
        return Response(leaderboard.get_leaderboard(self.caller, challenge_id, query))


class CancelView(ApiView):
    @operation("cancel_challenge", {200: Challenge}, permission=ManagesApp)
    def post(self, request: Request, challenge_id: str) -> Response:
        """Cancel a challenge, and abort its running games."""
        self.read_nothing()
        return Response(repairs.cancel_challenge(self.caller, challenge_id))


class DisqualifyView(ApiView):
    @operation(
        "disqualify_from_challenge", {200: Challenge}, body=Disqualification, permission=Moderates
    )
    def post(self, request: Request, challenge_id: str) -> Response:
        """Take a player off a challenge's leaderboard, also after it has closed."""
        player_id = self.read_body(Disqualification).player
        return Response(repairs.disqualify_player(self.caller, challenge_id, player_id))
