"""The catalogue of what the game is made of."""

from engine.bots import BotLevel
from engine.names import ActionType, Goal, Terrain, Tile
from games.shapes.base import Output


class Described(Output):
    title: str
    """Its name in the catalogue's language."""
    text: str
    """What it is or does, in the catalogue's language."""


class TerrainRule(Described):
    """A kind of hex."""

    name: Terrain
    """Its name in the API."""
    letter: str
    """Its letter in a board's rows."""


class SectionRule(Described):
    """A quarter of the board."""

    name: Tile
    """Its name in the API."""
    rows: list[str]
    """Ten rows of ten terrain letters, unturned."""


class TileRule(Described):
    """A kind of location tile."""

    name: Tile
    """Its name in the API."""
    action: ActionType
    """The type of action that uses it."""


class GoalRule(Described):
    """A way to earn gold."""

    name: Goal
    """Its name in the API."""


class BotRule(Described):
    """A computer opponent."""

    name: BotLevel
    """Its name in the API."""


class Rules(Output):
    """What the game is made of, with texts to show to players."""

    rules_version: int
    """The rules version of new games."""
    language: str
    """The language of the texts: `en` or `de`."""
    terrains: list[TerrainRule]
    """The kinds of hex."""
    sections: list[SectionRule]
    """The eight sections."""
    tiles: list[TileRule]
    """The eight tiles."""
    goals: list[GoalRule]
    """The eleven goal cards."""
    castles: GoalRule
    """The castles, which are scored in every game."""
    bots: list[BotRule]
    """The bots, weakest first."""
