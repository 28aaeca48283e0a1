"""Ratings and statistics."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, model_validator

from engine.names import Goal
from games.accounts.shapes.players import Player
from games.common.fields import MAX_VERSION, PlayerId, Slug
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output, is_none


class LeaderboardQuery(PageQuery):
    around: PlayerId | None = None
    """The page that has this player in its middle; empty if they are not on the board."""
    players: Annotated[list[PlayerId] | None, Field(max_length=500)] = None
    """Only these players, such as someone's friends: repeated, or separated by commas."""
    friends: bool = False
    """Only the caller and their friends."""
    min_games: Annotated[int, Field(ge=0, le=MAX_VERSION)] = 0
    """Only players with at least this many rated games."""
    ladder: Slug | None = None
    """The ratings of this ladder, in place of the overall ones."""
    season: Annotated[int, Field(ge=1, le=MAX_VERSION)] | None = None
    """That ladder's season. The default is the newest."""

    @model_validator(mode="after")
    def _check_season(self) -> Self:
        if self.season and not self.ladder:
            raise ValueError("A `season` needs a `ladder`.")
        return self


class StatsQuery(Input):
    against: PlayerId | None = None
    """Also give the record against this player. For those two, and the app key."""


class Rating(Output):
    """A player's strength within their app."""

    rating: int
    """1000 + 40 * (mu - 3 * sigma): a cautious estimate, which the leaderboard is sorted by."""
    mu: float
    """The estimated skill. A new player has 25."""
    sigma: float
    """How uncertain that estimate is."""
    games: int
    """How many rated games have counted, without those that were voided."""
    rank: int | None
    """Their place on the leaderboard. It is null while they are banned."""


class LeaderboardEntry(Rating):
    """A rated player's place."""

    rank: int
    """1 for the best; equals share a rank. A final table puts those with under five games last."""
    player: Player
    """Who it is."""


class RatingChange(Output):
    """What one game did to a rating."""

    at: datetime
    """When the game was scored."""
    rating: int
    """The rating after it."""
    change: int
    """The gain or loss. A first game counts from 1000."""
    game: Id | None
    """The game; shown to the player and the app key."""
    ladder_change: int | None
    """For a ladder's game, the gain or loss in that season's rating. It is shown with `game`."""
    voided: bool
    """Whether the game was voided. If that changed the rating, a later entry has the change."""


class HeadToHead(Output):
    """A player's finished games with one other: the newest 1,000 that are still stored."""

    player: Player
    """The other player."""
    games: int
    """The games that both played in."""
    wins: int
    """Those in which this player ranked above the other."""
    losses: int
    """Those in which they ranked below."""
    draws: int
    """Those in which the two shared a rank."""


class Tally(Output):
    games: int
    """Finished games."""
    wins: int
    """Those with rank 1, shared or not."""


class GoalStats(Tally):
    """A player's games in which one goal card was in play."""

    goal: Goal
    """The goal card, or `castles`."""
    mean_gold: float
    """The mean gold that this card paid."""


class Stats(Tally):
    """A player's finished games, rated or not, except those that were voided."""

    mean_gold: float | None
    """The mean gold of a game. It is null with no games."""
    goals: list[GoalStats]
    """Results by goal card."""
    rating: Rating | None
    """Null until a rated game has ended."""
    against: Annotated[HeadToHead | None, Field(exclude_if=is_none)] = None
    """The record against another player, if it was asked for."""
