"""How the engine says no."""

from enum import StrEnum


class Rule(StrEnum):
    """The rule that a refusal names. The values are the API's error codes."""

    GAME_NOT_ACTIVE = "game_not_active"
    GAME_FULL = "game_full"
    NOT_YOUR_TURN = "not_your_turn"
    FORBIDDEN = "forbidden"
    MALFORMED = "invalid_request"
    INVALID_RECORD = "invalid_record"
    OCCUPIED = "occupied"
    WRONG_TERRAIN = "wrong_terrain"
    NOT_ADJACENT = "not_adjacent"
    BUILDS_LEFT = "builds_left"
    NO_BUILDS_LEFT = "no_builds_left"
    BUILDS_IN_PROGRESS = "builds_in_progress"
    TILE_NOT_READY = "tile_not_ready"
    SUPPLY_EMPTY = "supply_empty"
    NOT_YOUR_SETTLEMENT = "not_your_settlement"
    OUT_OF_REACH = "out_of_reach"
    NOTHING_TO_UNDO = "nothing_to_undo"
    UNDO_LIMIT = "undo_limit"
    CARD_DRAWN = "card_drawn"
    TILE_UNDER_WAY = "tile_under_way"
    OUTPOST_WAITING = "outpost_waiting"
    NO_WALLS_LEFT = "no_walls_left"
    NOT_A_RIVAL = "not_a_rival"


class Refusal(Exception):
    """A rule was broken. The text and `params` hold nothing that a spectator could not see."""

    def __init__(self, rule: Rule, detail: str, **params: object) -> None:
        super().__init__(detail)
        self.rule = rule
        self.detail = detail
        self.params = params
        # Which of several actions was at fault, once `play_each` knows.
        self.action: int | None = None
        # A JSON pointer to the input at fault, if it is not an action that breaks a rule.
        self.pointer: str | None = None

    @property
    def code(self) -> str:
        return self.rule.value


class BrokenLog(Exception):
    """A log holds an entry that the rules refuse, so it can't be a game that was played."""

    def __init__(self, version: int, refusal: Refusal) -> None:
        super().__init__(f"Entry {version} breaks the rule {refusal.rule}: {refusal.detail}")
        self.version = version
        self.refusal = refusal


class UnknownRules(Exception):
    """A game began under a rules version that this engine does not have."""
