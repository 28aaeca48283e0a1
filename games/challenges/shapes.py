"""The shapes of challenges and attempts."""

from datetime import date, datetime
from typing import Annotated

from engine.bots import BotLevel
from engine.names import Status
from games.accounts.shapes.players import Player
from games.common.enums import ChallengeStatus
from games.common.fields import Name, Opponents, Time, one_of
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output
from games.play.shapes.games import Setup
from games.rulebook.setups import Unseeded


class ChallengeInput(Input):
    """A new challenge. Each entrant has the first seat and the first turn."""

    bots: Opponents
    """One to four opponents, in playing order."""
    closes_at: Time
    """When unfinished attempts are aborted, within a year of its opening."""
    opens_at: Time | None = None
    """When attempts can begin. The default is at once."""
    setup: Unseeded | None = None
    """The board and the goal cards. What is left out is drawn."""
    name: Name | None = None
    """A title to show."""


class ChallengesQuery(PageQuery):
    status: Annotated[ChallengeStatus, one_of("status", ChallengeStatus)] | None = None
    """Only challenges with this status."""


class AttemptsQuery(PageQuery):
    friends: bool = False
    """Only the caller and their friends, ranked among themselves."""


class Attempt(Output):
    """A player's one game of a challenge."""

    challenge: Id
    """The challenge's id."""
    game: Id
    """The game's id."""
    status: Status | None
    """The game's status. It is null if the app has deleted it."""
    practice: bool
    """Whether it can't be ranked. A guest's is so where guests are not rated."""
    disqualified: bool
    """Whether the app has taken it off the leaderboard."""
    rank: int | None
    """Its place on the leaderboard. Only a game that was played to its end has one."""
    lead: int | None
    """The player's gold less the best bot's, once it is ranked."""
    gold: int | None
    """The player's gold, once it is ranked."""


class Par(Output):
    """What `expert` makes of the entrants' seat."""

    game: Id
    """Its game, which any player of the app can replay."""
    lead: int
    """Its gold less the best bot's."""
    gold: int
    """Its gold."""


class Challenge(Output):
    """One deal, which every player may try once against the same bots."""

    id: Id
    """The challenge's id."""
    name: str | None
    """Its title."""
    status: ChallengeStatus
    """Whether it can be played."""
    day: date | None
    """For a daily challenge, its day in the app's time zone."""
    created_at: datetime
    """When it was created."""
    opens_at: datetime
    """When attempts can begin."""
    closes_at: datetime
    """When attempts must have ended."""
    bots: list[BotLevel]
    """The opponents, in playing order."""
    bots_version: int
    """The version of their play. An upgrade that changes it closes an open challenge early."""
    setup: Setup | None
    """What it is played on and for. Players see it from its opening."""
    commitment: str
    """The SHA-256 of the secret seed, in hex."""
    seed: str | None
    """The seed in hex, once the challenge has closed."""
    par: Par | None
    """Once it has closed, the result to measure oneself against."""
    attempt: Attempt | None
    """The caller's own attempt."""


class RankedAttempt(Output):
    """A place on a challenge's leaderboard."""

    rank: int
    """1 for the best. Equal leads with equal gold share a rank."""
    player: Player
    """Who it is."""
    lead: int
    """Their gold less the best bot's."""
    gold: int
    """Their gold."""
    game: Id | None
    """Their game. Other players are shown it once the challenge has closed."""


class ChallengeLeaderboard(Output):
    """One page of a challenge's ranked attempts."""

    results: list[RankedAttempt]
    """Best first."""
    next: str | None
    """The cursor of the next page, or null on the last."""
    par: Par | None
    """Once the challenge has closed, what `expert` makes of the same seat."""
