"""The shapes of ladders."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, StrictBool, StrictInt, model_validator

from engine.names import Expansion
from engine.setup import MAX_SEATS, MIN_SEATS
from games.accounts.shapes.players import Disqualification
from games.common.enums import LadderStatus, Visibility
from games.common.fields import (
    MAX_VERSION,
    BankSeconds,
    Expansions,
    Name,
    Slug,
    Time,
    TurnSeconds,
    one_of,
)
from games.common.shapes import Id, Input, Output
from games.common.time_zones import LocalTime, ZoneName
from games.ratings.shapes import Rating

Season = Annotated[StrictInt, Field(ge=1, le=MAX_VERSION)]


class LadderPath(Input):
    slug: Slug


class LadderInput(Input):
    """A named queue."""

    name: Name
    """A title to show."""
    seats: Annotated[StrictInt, Field(ge=MIN_SEATS, le=MAX_SEATS)]
    """How many seats its games have."""
    turn_seconds: TurnSeconds
    """The time for each turn, from 5 seconds to 14 days."""
    bank_seconds: BankSeconds | None = None
    """A reserve for each seat, which a slow turn draws on."""
    expansions: Expansions | None = None
    """The expansions that its games have."""
    rated: StrictBool = True
    """Whether its games change ratings."""
    running_scores: StrictBool = False
    """Whether its games show the gold so far."""
    visibility: Annotated[Visibility, one_of("visibility", Visibility)] = Visibility.PRIVATE
    """Who may watch its games. For `public`, the app needs `public_api`."""
    starts_at: Time | None = None
    """When it starts to take tickets. If this is left out, it starts at once."""
    ends_at: LocalTime | None = None
    """When the season ends, which can't be moved into the past. Without it, there is no end."""
    repeats_monthly: StrictBool = False
    """Whether a new season starts at `ends_at`, and again each month after that."""
    time_zone: ZoneName | None = None
    """Where monthly ends keep their day and time. The default is the offset of `ends_at`."""

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValueError("`ends_at` must come after `starts_at`.")
        if self.repeats_monthly and not self.ends_at:
            raise ValueError("A ladder that repeats needs `ends_at`, the end of its first season.")
        if self.repeats_monthly and self.ends_at and self.ends_at.year < 1970:
            raise ValueError("A first season can't have ended before 1970.")
        return self


class SeasonInput(Input):
    """Which season to end."""

    season: Season
    """Its number, so that a request which is sent twice can't end the next season too."""


class SeasonDisqualification(Disqualification):
    """Whom to take out of a season's ranking."""

    season: Season | None = None
    """The default is the newest."""


class Ladder(Output):
    """A named queue, in its newest season."""

    slug: Id
    """Its id, which the app chose."""
    season: int
    """The number of the season, from 1."""
    name: str
    """Its title."""
    status: LadderStatus
    """It takes tickets only while it is `open`."""
    seats: int
    """How many seats its games have."""
    turn_seconds: int
    """The time for each turn."""
    bank_seconds: int | None
    """Each seat's reserve."""
    expansions: list[Expansion]
    """The expansions that its games have."""
    rated: bool
    """Whether its games change ratings."""
    running_scores: bool
    """Whether its games show the gold so far."""
    visibility: Visibility
    """Who may watch the games that start now."""
    starts_at: datetime | None
    """When the season starts."""
    ends_at: datetime | None
    """When the season ends."""
    repeats_monthly: bool
    """Whether another season follows."""
    time_zone: str
    """Where monthly ends keep their day and time: an IANA name, or an offset such as UTC+09:00."""
    waiting: int
    """How many tickets are waiting."""
    standing: Rating | None
    """The caller's rating and rank in this season, once one of their games has counted."""
