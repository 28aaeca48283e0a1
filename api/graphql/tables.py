"""Creating, joining and leaving games."""

from collections.abc import Callable
from typing import Annotated, Any

import strawberry

from api.graphql.core.arguments import GameId, IdempotencyKey, about
from api.graphql.core.context import Info
from api.graphql.core.fields import field
from api.graphql.core.shapes import expose
from api.http import costs
from api.http.permissions import IsPlayer, ManagesPlayers, MayWrite
from games.accounts.callers import Caller
from games.play import seen
from games.play.shapes.games import Game, SeenInput
from games.tables import creating, leaving, rematches, retries, seating, timeouts, vacations
from games.tables.shapes import BotsInput, GameInput, Invite, RetryInput, Vacation, VacationInput

expose(Game, GameInput, BotsInput, RetryInput, Invite, Vacation, VacationInput)


def offer(use_case: Callable[[Caller, str], Game], permission: Any, description: str) -> Any:
    """A mutation for a use case that takes only a game."""

    def resolve(info: Info, game_id: GameId, idempotency_key: IdempotencyKey = None) -> Game:
        return use_case(info.context.with_key(idempotency_key), game_id)

    return field(description, permission)(resolve)


@strawberry.type
class Query:
    @field("The table that has this invite code, before one joins it.")
    def invite(
        self, info: Info, code: Annotated[str, about("The code, in any letter case.")]
    ) -> Invite | None:
        return seating.preview_invite(info.context.caller, code)

    @field("The caller's vacation, and their allowance.")
    def vacation(self, info: Info) -> Vacation:
        return vacations.get_vacation(info.context.caller)


@strawberry.type
class Mutation:
    @field("Stop your clocks in games whose turns last a day or more.", IsPlayer)
    def set_vacation(
        self, info: Info, input: Annotated[VacationInput, about("Until when.")]
    ) -> Vacation:
        return vacations.set_vacation(info.context.caller, input)

    @field("End your vacation. Always true.", IsPlayer)
    def end_vacation(self, info: Info) -> bool:
        vacations.end_vacation(info.context.caller)
        return True

    @field("Create a game. An app key seats players outright; a player invites them.", MayWrite)
    def create_game(
        self,
        info: Info,
        input: Annotated[GameInput, about("The seats and options.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return creating.create_game(info.context.with_key(idempotency_key), input)

    @field("Join the game that has this invite code.", IsPlayer)
    def join_by_code(
        self,
        info: Info,
        code: Annotated[str, about("The code, in any letter case.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return seating.join_by_code(info.context.with_key(idempotency_key), code)

    @field("For the app or the creator: fill open seats with bots.", MayWrite)
    def add_bots(
        self,
        info: Info,
        game_id: GameId,
        input: Annotated[BotsInput | None, about("Which bots, and where.")] = None,
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return seating.add_bots(
            info.context.with_key(idempotency_key), game_id, input or BotsInput()
        )

    @field("Mark the version that the player has seen.", MayWrite)
    def mark_seen(
        self,
        info: Info,
        game_id: GameId,
        version: Annotated[int, about("The newest version seen.")],
    ) -> Game:
        return seen.mark_seen(info.context.caller, game_id, SeenInput.read({"version": version}))

    @field(
        "Play on from one of your turns of a finished game, against bots.",
        IsPlayer,
        cost=costs.RETRY,
    )
    def retry_game(
        self,
        info: Info,
        game_id: GameId,
        input: Annotated[RetryInput, about("From where, and against whom.")],
        idempotency_key: IdempotencyKey = None,
    ) -> Game:
        return retries.retry(info.context.with_key(idempotency_key), game_id, input)

    rematch = offer(rematches.rematch, MayWrite, "Play again. All who ask get the same new game.")
    join_game = offer(seating.join, MayWrite, "Accept an invitation or take an open seat.")
    leave_game = offer(
        leaving.leave, MayWrite, "Give up a seat, or decline an invitation, before the start."
    )
    resign_game = offer(
        leaving.resign, MayWrite, "Leave an active game, and rank below all who stay."
    )
    abort_game = offer(
        leaving.abort,
        MayWrite,
        "End a game with no result: the app, or its creator while it waits.",
    )
    time_out_game = offer(
        timeouts.time_out, ManagesPlayers, "In a scripted game, make the running clock expire."
    )
