"""Creating a game."""

import json
from enum import StrEnum
from typing import Annotated, Self

from django.conf import settings
from pydantic import AfterValidator, Field, StrictBool, StrictInt, WithJsonSchema, model_validator

from engine.board import Section
from engine.bots import BotLevel
from engine.names import GOAL_CARDS
from engine.setup import (
    FIRST_GAME_GOALS,
    GOALS_IN_PLAY,
    MAX_SEATS,
    MIN_SEATS,
    SECTIONS_IN_PLAY,
    TIMEOUTS_TO_FORFEIT,
)
from games.shapes.base import Input
from games.shapes.fields import CardName, GoalName, Json, PlayerId, SectionName, no_repeats, one_of
from games.shapes.players import DAY

MAX_SCRIPTED_CARDS = 500


class Starter(StrEnum):
    """Who has the first turn."""

    FIRST = "first"
    RANDOM = "random"
    OLDEST = "oldest"


class OnTimeout(StrEnum):
    """What happens when a player's clock runs out."""

    BOT_TURN = "bot_turn"
    FORFEIT = "forfeit"

    @property
    def timeouts_to_forfeit(self) -> int:
        return 1 if self is OnTimeout.FORFEIT else TIMEOUTS_TO_FORFEIT


class Visibility(StrEnum):
    """Who may watch: the game's own players, or every player of the app."""

    PRIVATE = "private"
    PUBLIC = "public"


class Preset(StrEnum):
    """A ready-made set-up."""

    FIRST_GAME = "first_game"


def _check_metadata(value: object) -> object:
    if not isinstance(value, dict):
        raise ValueError("Metadata must be a JSON object.")
    size = len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())
    if size > settings.KINGDOM_MAX_METADATA_BYTES:
        raise ValueError(
            f"Metadata is {size} bytes; the limit is {settings.KINGDOM_MAX_METADATA_BYTES}."
        )
    return value


Metadata = Annotated[Json, AfterValidator(_check_metadata), WithJsonSchema({"type": "object"})]
TurnSeconds = Annotated[StrictInt, Field(ge=5, le=14 * DAY)]
BotName = Annotated[BotLevel, one_of("bot", BotLevel)]


class SeatInput(Input):
    """A player, a bot, or neither for an open seat."""

    player: PlayerId | None = None
    """The player to seat. A player who names someone else invites them."""
    bot: BotName | None = None
    """The bot to seat."""

    @model_validator(mode="after")
    def _check_one_sitter(self) -> Self:
        if self.player and self.bot:
            raise ValueError("A seat takes a `player` or a `bot`, not both.")
        return self


class SectionInput(Input):
    """A quarter of the board."""

    name: SectionName
    """The section, named after its location."""
    rotated: StrictBool = False
    """Whether it is turned by 180 degrees."""

    def to_section(self) -> Section:
        return Section(self.name, self.rotated)


Sections = Annotated[
    list[SectionInput],
    Field(min_length=SECTIONS_IN_PLAY, max_length=SECTIONS_IN_PLAY),
    no_repeats("section", lambda section: section.name),
]
Goals = Annotated[list[GoalName], Field(max_length=len(GOAL_CARDS)), no_repeats("goal card")]
GoalsInPlay = Annotated[
    list[GoalName],
    Field(min_length=GOALS_IN_PLAY, max_length=GOALS_IN_PLAY),
    no_repeats("goal card"),
]


class SetupInput(Input):
    """What to play on and for. What is left out is drawn at random."""

    preset: Annotated[Preset, one_of("preset", Preset)] | None = None
    """Supplies the sections and goal cards that are not given."""
    sections: Sections | None = None
    """Four different sections: top left, top right, bottom left, bottom right."""
    goals: GoalsInPlay | None = None
    """Three different goal cards."""
    exclude_goals: Goals | None = None
    """Goal cards that must not be drawn."""
    cards: Annotated[list[CardName], Field(max_length=MAX_SCRIPTED_CARDS)] | None = None
    """Terrain cards to draw before the shuffled deck. Only an app key alone may set them."""

    @model_validator(mode="after")
    def _check_exclusions(self) -> Self:
        excluded = self.exclude_goals or []
        for goal in self.goals or (FIRST_GAME_GOALS if self.preset else ()):
            if goal in excluded:
                raise ValueError(f"The goal card {goal} is both chosen and in `exclude_goals`.")
        if len(GOAL_CARDS) - len(excluded) < GOALS_IN_PLAY:
            raise ValueError("`exclude_goals` must leave three goal cards to draw.")
        return self


class Options(Input):
    """How a game is played."""

    starter: Annotated[Starter, one_of("starter", Starter)] = Starter.FIRST
    """Who has the first turn."""
    turn_seconds: TurnSeconds | None = None
    """The time for each turn of a human, from 5 seconds to 14 days. Null for no clock."""
    on_timeout: Annotated[OnTimeout, one_of("time-out rule", OnTimeout)] = OnTimeout.BOT_TURN
    """What happens when the clock runs out."""
    visibility: Annotated[Visibility, one_of("visibility", Visibility)] = Visibility.PRIVATE
    """Who may watch."""
    rated: StrictBool = False
    """Whether the result changes ratings. It needs an app key alone, a clock and no bots."""
    running_scores: StrictBool = False
    """Whether the game shows the gold so far."""


class GameInput(Options):
    """A new game. It starts as soon as every seat is taken."""

    seats: Annotated[
        list[SeatInput],
        Field(min_length=MIN_SEATS, max_length=MAX_SEATS),
        no_repeats("player", lambda seat: seat.player),
    ]
    """Two to five seats, in playing order."""
    setup: SetupInput | None = None
    """The board, the goal cards and any scripted cards."""
    metadata: Metadata | None = None
    """Any JSON object, set by and shown to the app key alone."""


class BotsInput(Input):
    """Bots for the open seats of a waiting game."""

    bot: BotName = BotLevel.EASY
    """Their level."""
    seat: Annotated[StrictInt, Field(ge=0, lt=MAX_SEATS)] | None = None
    """The one seat to fill. Left out, all open seats are filled."""
