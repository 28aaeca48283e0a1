"""Challenges."""

from functools import partial
from typing import Annotated

import strawberry

from api.graphql.core.arguments import FriendsOnly, IdempotencyKey, PlayerId, about
from api.graphql.core.connections import After, Connection, First
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose, extend
from api.http.permissions import IsPlayer, ManagesApp, Moderates
from games.challenges import attempts, creating, leaderboard, reading, repairs
from games.challenges.shapes import (
    AttemptsQuery,
    Challenge,
    ChallengeInput,
    ChallengesQuery,
    RankedAttempt,
)
from games.common.enums import ChallengeStatus
from games.common.paging import DEFAULT_PAGE_SIZE
from games.play.shapes.games import Game

expose(Challenge, ChallengeInput, RankedAttempt, Game)

ChallengeId = Annotated[strawberry.ID, about("The challenge's id.")]


@extend(Challenge)
class ChallengeEdges:
    @field(
        "Finished attempts, by their lead over the best bot and then by gold.", loads=2, per_item=1
    )
    def leaderboard(
        self,
        root: Challenge,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        friends: FriendsOnly = False,
    ) -> Connection[RankedAttempt]:
        listed = partial(leaderboard.list_ranked, info.context.anyone, root.id)
        return Connection.page(listed, first, after, AttemptsQuery, friends=friends)


@strawberry.type
class Query:
    @field("A challenge, with the caller's own attempt.")
    def challenge(self, info: Info, id: ChallengeId) -> Challenge | None:
        return reading.get_challenge(info.context.anyone, id)

    @field("The app's challenges, newest first.", per_item=5)
    def challenges(
        self,
        info: Info,
        first: First = DEFAULT_PAGE_SIZE,
        after: After = None,
        status: Annotated[ChallengeStatus | None, about("Only those with this status.")] = None,
    ) -> Connection[Challenge]:
        listed = partial(reading.list_challenges, info.context.anyone)
        return Connection.page(listed, first, after, ChallengesQuery, status=status)


@strawberry.type
class Mutation:
    @field("For an app key alone: set one deal for all players.", ManagesApp)
    def create_challenge(
        self,
        info: Info,
        input: Annotated[ChallengeInput, about("The opponents and the times.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Challenge:
        return creating.create_challenge(info.context.with_key(idempotency_key), input)

    @field("Begin your one game of a challenge, or get it again.", IsPlayer)
    def attempt_challenge(self, info: Info, id: ChallengeId) -> Game:
        return attempts.attempt(info.context.caller, id)[0]

    @field("For an app key alone: cancel it, and abort its games.", ManagesApp)
    def cancel_challenge(self, info: Info, id: ChallengeId) -> Challenge:
        return repairs.cancel_challenge(info.context.caller, id)

    @field("For an app key alone: take a player off its leaderboard.", Moderates)
    def disqualify_from_challenge(
        self, info: Info, id: ChallengeId, player_id: PlayerId
    ) -> Challenge:
        return repairs.disqualify_player(info.context.caller, id, player_id)
