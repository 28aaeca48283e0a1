"""The catalogue of what the game is made of."""

from functools import cache
from typing import Annotated, Any

from pydantic import Field

from engine.board import ALL_LETTERS, LETTERS
from engine.bots import RATINGS, BotLevel
from engine.names import ActionType, Expansion, Goal, Terrain, Tile
from engine.rulesets import Ruleset, get_newest_ruleset
from games.common.enums import Phrase
from games.common.shapes import Output, is_none
from games.common.translation import translate
from games.models import App
from games.rulebook.texts import PHRASES, SECTION, get_text, get_title


class Described(Output):
    title: str
    """Its name in the catalogue's language."""
    text: str
    """What it is or does, in the catalogue's language."""
    expansion: Annotated[Expansion | None, Field(exclude_if=is_none)] = None
    """The expansion that it comes with, if any."""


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
    """A kind of tile."""

    name: Tile
    """Its name in the API."""
    action: ActionType
    """The type of action that uses it."""


class GoalRule(Described):
    """A way to earn gold."""

    name: Goal
    """Its name in the API."""
    unofficial: bool = False
    """Whether the publisher's game lacks this card. An app can keep it out of its draws."""


class BotRule(Described):
    """A computer opponent."""

    name: BotLevel
    """Its name in the API."""
    rating: int
    """Its strength on Elo's scale, where `easy` has 1000. A lead of 200 wins 3 games in 4."""


class PhraseText(Output):
    """A set message."""

    name: Phrase
    """Its name in the API."""
    text: str
    """Its words in the catalogue's language."""


class Rules(Output):
    """What the game is made of, with texts to show to players."""

    rules_version: int
    """The rules version of new games."""
    language: str
    """The language of the texts: `en` or `de`."""
    terrains: list[TerrainRule]
    """The kinds of hex."""
    sections: list[SectionRule]
    """The sections, with those of the app's expansions."""
    tiles: list[TileRule]
    """The tiles, likewise."""
    goals: list[GoalRule]
    """The goal cards, likewise."""
    castles: GoalRule
    """The castles, which are scored in every game."""
    bots: list[BotRule]
    """The bots, weakest first."""
    phrases: list[PhraseText]
    """What players can say in a chat."""


def get_rules(app: App, language: str) -> Rules:
    return _describe(get_newest_ruleset(app.expansions or ()), language)


@cache
def _describe(rules: Ruleset, language: str) -> Rules:
    base = get_newest_ruleset()
    known = {*LETTERS.values(), *base.tiles, *base.scorers, *BotLevel}
    letters = ALL_LETTERS if rules.nomad_tiles else LETTERS
    # A Treasure is used the moment that it is taken.
    actions = dict.fromkeys([*rules.tiles, *rules.nomad_tiles], ActionType.USE)
    actions |= {tile: rule.action for tile, rule in rules.tiles.items()}

    def describe(name: str) -> dict[str, Any]:
        return {
            "title": get_title(name, language),
            "text": get_text(name, language, rules.expansions),
            "expansion": None if name in known else Expansion.NOMADS,
        }

    def describe_section(name: Tile) -> SectionRule:
        title = get_title(name, language)
        text = translate(SECTION, language).format(title=title)
        rows = list(rules.sections[name])
        return SectionRule(name=name, rows=rows, **{**describe(name), "text": text})

    return Rules(
        rules_version=rules.version,
        language=language,
        terrains=[
            TerrainRule(name=t, letter=letter, **describe(t)) for letter, t in letters.items()
        ],
        sections=[describe_section(name) for name in rules.sections],
        tiles=[
            TileRule(name=tile, action=action, **describe(tile)) for tile, action in actions.items()
        ],
        goals=[
            GoalRule(name=goal, unofficial=goal is Goal.SOVEREIGNS, **describe(goal))
            for goal in rules.goal_cards
        ],
        castles=GoalRule(name=Goal.CASTLES, **describe(Goal.CASTLES)),
        bots=[BotRule(name=level, rating=RATINGS[level], **describe(level)) for level in BotLevel],
        phrases=[PhraseText(name=n, text=translate(text, language)) for n, text in PHRASES.items()],
    )
