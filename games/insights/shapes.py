"""The shapes of insights."""

from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from engine.bots import BotLevel
from games.common.shapes import Input, Output

USUAL_DAYS, MAX_DAYS = 30, 400


class InsightsQuery(Input):
    days: Annotated[int, Field(ge=1, le=MAX_DAYS)] = USUAL_DAYS
    """How many days to give, today included."""


class Endings(Output):
    """How many games ended with each `end_reason`."""

    completed: int
    """Played to the last turn."""
    resigned: int
    """Ended by a resignation."""
    timed_out: int
    """Ended by a clock."""
    aborted: int
    """Called off, with no result."""
    expired: int
    """Tables that never filled."""
    abandoned: int
    """Called off because nobody played on."""


class BotInsights(Output):
    """How people did against one bot."""

    bot: BotLevel
    """Its level."""
    games: int
    """Finished games in which it played against people."""
    people_won: int
    """Those in which a person ranked first."""
    people_win_share: float
    """The same as a share, from 0 to 1."""


class SeatInsights(Output):
    """Who won at tables of one size, where all were people or all were the same bot."""

    seats: int
    """The size of the table."""
    games: int
    """Finished games at such tables."""
    wins: list[int]
    """By seat in playing order, so the first is whoever began. A tie is a win for each."""
    win_shares: list[float]
    """The same as shares of the games, from 0 to 1."""


class DayInsights(Output):
    """One day in UTC. A figure is null if it is not known, or is a share or a median of nothing."""

    day: date
    """The day."""
    new_players: int
    """Players who were created."""
    returned_after_1_day: float | None
    """The share of the new players who were active on the next day. Null until that has begun."""
    returned_after_7_days: float | None
    """The same for the seventh day after."""
    returned_after_30_days: float | None
    """The same for the thirtieth day after."""
    active_players: int | None = None
    """Players who sent a request, or for whom the backend sent one."""
    games_started: int | None = None
    """Games that started on the server."""
    games_finished: int | None = None
    """Games that ended on the server with a result, whenever they had started."""
    games_uploaded: int | None = None
    """Games that players uploaded after playing offline. No other figure of a day has them."""
    endings: Endings | None = None
    """How the games ended that ended on this day, with or without a result."""
    median_game_turns: int | None = None
    """The length of finished games, in turns of all seats together."""
    median_game_seconds: int | None = None
    """The length of finished games, from their start to their result."""
    tickets: int | None = None
    """Tickets that were matched, expired, or were cancelled by their player or the backend."""
    unmatched_share: float | None = None
    """The share of them that found no other person."""
    median_wait_seconds: int | None = None
    """The wait of those that found another person."""
    p90_wait_seconds: int | None = None
    """Nine in ten of them waited no longer than this."""
    bots: list[BotInsights] | None = None
    """Each bot against which people finished a game."""
    seats: list[SeatInsights] | None = None
    """Each size of table at which equals finished a game."""


class ScenarioInsights(Output):
    """How many players have come how far in a scenario, on all days. Each counts once."""

    slug: str
    """The scenario."""
    name: str
    """Its name."""
    started: int
    """Players who started it."""
    finished: int
    """Players who played it to the end."""
    stars: list[int]
    """Those who finished, by their best result: no star, one, two and three."""


class Insights(Output):
    """How an app's game is doing, in totals that name no player and are at most a minute old."""

    counted_since: datetime | None
    """When counting began, if the app is older than that. Earlier days have mostly nulls."""
    days: list[DayInsights]
    """Today first."""
    scenarios: list[ScenarioInsights]
    """In the order of the list of scenarios."""
