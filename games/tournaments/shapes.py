"""The shapes of tournaments."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from games.accounts.shapes.players import Player
from games.common.enums import TournamentStatus
from games.common.fields import BankSeconds, JsonObject, Name, Time, TurnSeconds, one_of
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output
from games.rulebook.setups import Unscripted

MAX_PLAYERS = 1000
MAX_ROUNDS = 20


class TournamentInput(Input):
    """A new Swiss tournament."""

    name: Name
    """A title to show."""
    seats: Annotated[StrictInt, Field(ge=2, le=4)]
    """The size of its tables. Some are smaller if the number of players calls for it."""
    rounds: Annotated[StrictInt, Field(ge=1, le=MAX_ROUNDS)]
    """How many rounds are played."""
    turn_seconds: TurnSeconds
    """The time for each turn, from 5 seconds to 14 days."""
    bank_seconds: BankSeconds | None = None
    """A reserve for each seat in each game, which a slow turn draws on."""
    starts_at: Time | None = None
    """When it starts by itself, within a year. If it is left out, the app starts it."""
    max_players: Annotated[StrictInt, Field(ge=2, le=MAX_PLAYERS)] = MAX_PLAYERS
    """How many may join."""
    rated: StrictBool = False
    """Whether its games change ratings."""
    running_scores: StrictBool = False
    """Whether its games show the gold so far."""
    setup: Unscripted | None = None
    """What is the same in every round. The rest is drawn for each."""


class TournamentsQuery(PageQuery):
    status: Annotated[TournamentStatus, one_of("status", TournamentStatus)] | None = None
    """Only tournaments with this status."""
    joined: bool = False
    """Only those that the calling player has entered, and not withdrawn from."""


class StandingsQuery(PageQuery):
    own: bool = False
    """Only the calling player's standing, if they have one."""


class Tournament(Output):
    """A Swiss tournament."""

    id: Id
    """The tournament's id."""
    name: str
    """Its title."""
    status: TournamentStatus
    """Players can join while it is `waiting`."""
    created_at: datetime
    """When it was created."""
    starts_at: datetime | None
    """When it starts by itself."""
    seats: int
    """The size of its tables."""
    rounds: int
    """How many rounds it has."""
    round: int
    """The newest round that has been paired; 0 before the first."""
    turn_seconds: int
    """The time for each turn."""
    bank_seconds: int | None
    """Each seat's reserve in each game."""
    rated: bool
    """Whether its games change ratings."""
    running_scores: bool
    """Whether its games show the gold so far."""
    setup: JsonObject | None
    """What is the same in every round, such as `expansions`. The rest is drawn for each."""
    max_players: int
    """How many may join."""
    players: int
    """How many have joined and not withdrawn."""
    joined: bool
    """Whether the caller is one of them."""


class TournamentStanding(Output):
    """An entrant's place in a tournament."""

    rank: int
    """By points, then by `opponents_points`, then by `tie_break_gold`. Full ties share a rank."""
    player: Player
    """Who it is."""
    points: int
    """12 for a win or a bye, 0 for last place, and even steps between."""
    opponents_points: float
    """The mean points of the opponents whom they have met."""
    gold: int
    """Their gold in all games."""
    tie_break_gold: int
    """The same, but a bye or a walkover counts as the most that a winner made in its round."""
    games: int
    """The games that they have played to an end."""
    byes: int
    """The rounds in which they had no opponent."""
    withdrawn: bool
    """Whether they have left. They keep their points, and are paired no more."""
