"""The shapes of scenarios."""

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictInt

from engine.bots import BotLevel
from engine.formats.setups import MAX_TURNS
from engine.stars import MAX_STAR_GOLD, MAX_STARS
from games.coach.shapes import Action
from games.common.fields import JsonObject, Language, Name, Opponents, Slug, check_text, no_repeats
from games.common.shapes import Id, Input, Output
from games.rulebook.setups import SetupInput

MAX_POSITION = 1_000_000
MAX_REQUIRED = 100


def _check_rising(stars: list[int]) -> list[int]:
    if any(lower > higher for lower, higher in pairwise(stars)):
        raise ValueError("More stars can't take less gold.")
    return stars


class TranslationInput(Input):
    """A scenario's words in one language."""

    language: Language
    """Such as `en` or `pt-br`."""
    text: Annotated[str, Field(max_length=2000), AfterValidator(check_text)]
    """What to tell the player."""
    name: Name | None = None
    """Its title in this language."""


def _read_texts(texts: object) -> object:
    if isinstance(texts, dict):
        return [{"language": language, "text": text} for language, text in texts.items()]
    return texts


class ScenarioInput(Input):
    """A scenario. The player has the first seat and the first turn."""

    name: Name
    """Its title."""
    bots: Opponents = [BotLevel.EASY]
    """One to four opponents, in playing order."""
    setup: SetupInput = SetupInput()
    """The board, the cards and the position. Players can read all of it."""
    turns: Annotated[StrictInt, Field(ge=1, le=MAX_TURNS)] | None = None
    """The game is scored after this many turns. Without it, the game is played to its end."""
    stars: (
        Annotated[
            list[Annotated[StrictInt, Field(ge=0, le=MAX_STAR_GOLD)]],
            Field(min_length=MAX_STARS, max_length=MAX_STARS),
            AfterValidator(_check_rising),
        ]
        | None
    ) = None
    """The gold that earns one, two and three stars."""
    texts: Annotated[
        list[TranslationInput],
        Field(max_length=40),
        no_repeats("language", lambda words: words.language),
        BeforeValidator(_read_texts),
    ] = []
    """Its words in each language. Over REST, an object of texts by language will do."""
    draft: StrictBool = False
    """Whether it is hidden from players."""
    position: Annotated[StrictInt, Field(ge=0, le=MAX_POSITION)] | None = None
    """Its place in the list, lowest first. Those without one come last, oldest first."""
    requires: Annotated[list[Slug], Field(max_length=MAX_REQUIRED), no_repeats("scenario")] = []
    """The slugs of the scenarios in which a player needs a star first."""
    must_win: StrictBool = False
    """Whether a player who does not finish first earns no star."""
    hints: StrictBool = True
    """Whether the coach gives hints."""


class ScenarioPath(Input):
    slug: Slug


class Translation(Output):
    """A scenario's words in one language."""

    language: str
    """Such as `en` or `pt-br`."""
    text: str
    """What to tell the player."""
    name: str | None
    """Its title in this language."""


class Best(Output):
    """A player's best game of a scenario, by its stars and then its gold."""

    gold: int
    """The gold."""
    stars: int
    """From 0 to 3."""


class Solution(Output):
    """The best turn that an exhaustive search found."""

    gold: int
    """The gold that it reaches."""
    actions: list[Action]
    """The turn."""
    complete: bool
    """Whether every turn was tried. If not, more gold may be possible."""
    positions: int
    """How many positions were tried. The search stops at 50,000."""


class Scenario(Output):
    """A lesson or a puzzle."""

    slug: Id
    """Its id, which the app chose."""
    name: str
    """Its title, in the caller's language if it has one there."""
    text: str | None
    """What to tell the player: in their language, or else in the first that it has."""
    texts: list[Translation]
    """Its words in every language."""
    bots: list[BotLevel]
    """The opponents."""
    setup: JsonObject
    """The set-up as the app gave it."""
    turns: int | None
    """How many turns the player has. It is null for a whole game."""
    stars: list[int] | None
    """The gold that earns one, two and three stars."""
    draft: bool
    """Whether it is hidden from players. Only the app key alone sees a draft."""
    position: int | None
    """Its place in the list, lowest first. Those without one come last."""
    requires: list[Id]
    """The slugs of the scenarios in which a player needs a star first."""
    locked: bool
    """Whether the caller still lacks one of those stars. It is false for the app key alone."""
    must_win: bool
    """Whether a player who does not finish first earns no star."""
    hints: bool
    """Whether the coach gives hints."""
    best: Best | None
    """The caller's best game of it."""
    solution: Solution | None
    """For the app key alone, if it has one turn and fixes its board, goals and first card."""
