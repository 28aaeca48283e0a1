from typing import Annotated, Self

from pydantic import Field, StrictBool, model_validator

from engine import state
from engine.formats.actions import MAX_ACTIONS, explain_misfit
from engine.hexes import BY_NAME
from engine.names import ActionType
from games.common.fields import HexName, TileName, Version, one_of
from games.common.shapes import Input

_BASE_TYPES = (ActionType.BUILD, ActionType.MOVE, ActionType.END_TURN, ActionType.UNDO)


class ActionInput(Input):
    """One step of a turn."""

    type: Annotated[ActionType, one_of("action type", _BASE_TYPES, more=ActionType)]
    """What to do."""
    tile: TileName | None = None
    """The tile to use. A mandatory build has none."""
    origin: Annotated[HexName | None, Field(alias="from")] = None
    """For a move, where the settlement stands."""
    to: HexName | None = None
    """Where the settlement or wall goes, or the settlement to remove."""

    @model_validator(mode="after")
    def _check_fields_suit_type(self) -> Self:
        if fault := explain_misfit(self.to_action()):
            raise ValueError(fault)
        return self

    def to_action(self) -> state.Action:
        origin, target = BY_NAME.get(self.origin or ""), BY_NAME.get(self.to or "")
        return state.Action(self.type, self.tile, origin, target)


class PlayInput(Input):
    """Actions that all happen, or none does."""

    actions: Annotated[list[ActionInput], Field(min_length=1, max_length=MAX_ACTIONS)]
    """The actions in order. One that draws a card must be the last."""
    version: Version | None = None
    """If given, nothing happens if the position or the turn has changed since this version."""
    preview: StrictBool = False
    """Answer with the game as it would be, and store nothing."""
