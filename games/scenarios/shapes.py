"""The shapes of scenarios."""

from itertools import pairwise
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StrictInt

from engine.bots import BotLevel
from engine.formats.setups import MAX_TURNS
from games.coach.shapes import Action
from games.common.fields import JsonObject, Language, Name, Opponents, Slug, check_text, no_repeats
from games.common.shapes import Id, Input, Output
from games.rulebook.setups import SetupInput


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
            list[Annotated[StrictInt, Field(ge=0, le=1000)]],
            Field(min_length=3, max_length=3),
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
    best: Best | None
    """The caller's best game of it."""
    solution: Solution | None
    """For the app key alone, if it has one turn and fixes its board, goals and first card."""
