"""The shapes of tickets."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, StringConstraints, model_validator

from engine.bots import BotLevel
from engine.names import Expansion
from engine.setup import MAX_SEATS, MIN_SEATS
from games.common.enums import TicketStatus
from games.common.fields import DAY, BankSeconds, BotName, Expansions, Slug, TurnSeconds
from games.common.shapes import Id, Input, Output, is_none
from games.tables.shapes import check_bank

PoolName = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, pattern=r"^[A-Za-z0-9._:-]{1,64}$")
]


class TicketInput(Input):
    """The game to find. Tickets match if all but their bots and `running_scores` do."""

    seats: Annotated[StrictInt, Field(ge=MIN_SEATS, le=MAX_SEATS)] = MIN_SEATS
    """How many seats it has."""
    turn_seconds: TurnSeconds | None = None
    """The time for each turn. From a token, only one of the app's `rated_clocks` is rated."""
    bank_seconds: BankSeconds | None = None
    """Each seat's reserve for slow turns. If a token sends it, the game is unrated."""
    bots_after_seconds: Annotated[StrictInt, Field(ge=0, le=DAY)] | None = None
    """After this wait, bots take the seats that no player was found for. Null for never."""
    bot: BotName = BotLevel.EASY
    """The level of those bots."""
    pool: PoolName | None = None
    """Match only with tickets that give this name. If a token sends it, the game is unrated."""
    expansions: Expansions | None = None
    """Expansions to play with, of those that the app has opted in to."""
    running_scores: StrictBool = False
    """Whether the game is to show the gold so far. It does if any of its tickets asks."""
    ladder: Slug | None = None
    """A ladder to enter. It then decides the seats, the clock, expansions and running scores."""

    @model_validator(mode="after")
    def _check_terms(self) -> Self:
        terms = (
            self.turn_seconds,
            self.bank_seconds,
            self.pool,
            self.expansions,
            self.running_scores,
        )
        if self.ladder and any(terms):
            raise ValueError(
                "A ladder decides the seats, the clock, the pool, expansions and running scores."
            )
        check_bank(self.bank_seconds, self.turn_seconds)
        return self


class Ticket(Output):
    """A player's request to be matched into a game."""

    id: Id
    """The ticket's id."""
    status: TicketStatus
    """Whether it still waits."""
    created_at: datetime
    """When it was made."""
    expires_at: datetime
    """When it expires: after a day, or after five minutes if a turn is under ten minutes."""
    seats: int
    """How many seats the game has."""
    turn_seconds: int | None
    """The game's time for each turn."""
    bank_seconds: int | None
    """Each seat's reserve."""
    bots_after_seconds: int | None
    """The wait after which bots fill the game."""
    bot: BotLevel
    """The level of those bots."""
    pool: str | None
    """The pool that it is matched in."""
    expansions: Annotated[list[Expansion] | None, Field(exclude_if=is_none)] = None
    """The game's expansions, if it has any."""
    running_scores: bool
    """Whether it asks for a game that shows the gold so far."""
    ladder: str | None
    """The slug of the ladder that it is matched in."""
    held_until: datetime | None
    """It is not matched before this, since its player walked out of a matched game."""
    game: Id | None
    """The game, once it is matched."""
