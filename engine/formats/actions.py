"""Actions and hints as JSON."""

from typing import Any

from engine.bots.coach import Hint
from engine.formats.fields import Field
from engine.hexes import NAMES
from engine.names import ActionType, Tile
from engine.rulesets import RULESETS
from engine.state import Action

MAX_ACTIONS = 32

_ACTION_OF = {tile: rule.action for rules in RULESETS for tile, rule in rules.tiles.items()}
# What each type needs. A build may have a tile too.
_NEEDS = {
    ActionType.BUILD: ("to",),
    ActionType.MOVE: ("tile", "from", "to"),
    ActionType.WALL: ("tile", "to"),
    ActionType.REMOVE: ("tile", "to"),
    ActionType.USE: ("tile",),
}


def describe_action(action: Action) -> dict[str, Any]:
    kind, tile, origin, target = action
    return {
        "type": kind,
        "tile": tile,
        "from": NAMES.get(origin or 0),
        "to": NAMES.get(target or 0),
    }


def describe_hint(hint: Hint) -> dict[str, Any]:
    """Its reasons have no texts, since those depend on the language."""
    return {
        "actions": [describe_action(action) for action in hint.actions],
        "reasons": [reason._asdict() for reason in hint.reasons],
    }


def read_actions(actions: object) -> list[Action]:
    return [_read_action(field) for field in Field(actions, "/actions").read_list(1, MAX_ACTIONS)]


def explain_misfit(action: Action) -> str | None:
    """What is wrong, if the action's fields don't suit its type."""
    kind, tile, origin, target = action
    given, needs = {"tile": tile, "from": origin, "to": target}, _NEEDS.get(kind, ())
    if not all(given[name] for name in needs):
        return f"An action of type {kind} needs `{'`, `'.join(needs)}`."
    allowed = (*needs, "tile") if needs else ()
    if extra := [name for name, value in given.items() if value and name not in allowed]:
        return f"An action of type {kind} takes no `{'`, `'.join(extra)}`."
    if tile and (tiles_kind := _ACTION_OF.get(tile, kind)) is not kind:
        return f"The tile {tile} belongs to the type `{tiles_kind}`."
    return None


def _read_action(field: Field) -> Action:
    field.allow("type", "tile", "from", "to")
    action = Action(
        field["type"].read_name("action type", ActionType),
        field["tile"].read_name("tile", Tile) if field["tile"] else None,
        field["from"].read_hex() if field["from"] else None,
        field["to"].read_hex() if field["to"] else None,
    )
    if fault := explain_misfit(action):
        raise field.refuse(fault)
    return action
