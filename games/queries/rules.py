from functools import cache

from engine.board import LETTERS
from engine.bots import BotLevel
from engine.names import GOAL_CARDS, MOVING_TILES, ActionType, Goal, Tile
from engine.sections import SECTIONS
from engine.setup import RULES_VERSION
from games.shapes.rules import BotRule, GoalRule, Rules, SectionRule, TerrainRule, TileRule
from games.texts import SECTION_TEXTS, TEXTS


@cache
def get_rules(language: str) -> Rules:
    def describe(name: str) -> dict[str, str]:
        title, text = TEXTS[language][name]
        return {"title": title, "text": text}

    def describe_section(name: Tile) -> SectionRule:
        title, _ = TEXTS[language][name]
        text = SECTION_TEXTS[language].format(title=title)
        return SectionRule(name=name, title=title, text=text, rows=list(SECTIONS[name]))

    def get_action(tile: Tile) -> ActionType:
        return ActionType.MOVE if tile in MOVING_TILES else ActionType.BUILD

    return Rules(
        rules_version=RULES_VERSION,
        language=language,
        terrains=[
            TerrainRule(name=t, letter=letter, **describe(t)) for letter, t in LETTERS.items()
        ],
        sections=[describe_section(name) for name in SECTIONS],
        tiles=[TileRule(name=tile, action=get_action(tile), **describe(tile)) for tile in Tile],
        goals=[GoalRule(name=goal, **describe(goal)) for goal in GOAL_CARDS],
        castles=GoalRule(name=Goal.CASTLES, **describe(Goal.CASTLES)),
        bots=[BotRule(name=level, **describe(level)) for level in BotLevel],
    )
