"""Turning the engine's hints and reviews into shapes."""

from typing import Any

from engine.bots import coach
from engine.formats.actions import describe_action
from games.coach.reasons import describe_reason
from games.coach.shapes import Hint, Reason, Review, SeatReview, TurnReview


def present_hint(stored: dict[str, Any], version: int, language: str, names: list[str]) -> Hint:
    reasons = [
        Reason.model_validate(r | {"text": describe_reason(coach.Reason(**r), language, names)})
        for r in stored["reasons"]
    ]
    return Hint(version=version, actions=stored["actions"], reasons=reasons)


def present_review(found: coach.Review) -> Review:
    seats = [
        SeatReview(seat=seat, costliest_turns=list(n)) for seat, n in enumerate(found.costliest)
    ]
    return Review(turns=[_present_turn(turn) for turn in found.turns], seats=seats)


def _present_turn(turn: coach.TurnReview) -> TurnReview:
    described = {
        "version": turn.began_at_version,
        "played": [describe_action(action) for action in turn.played],
        "preferred": [describe_action(action) for action in turn.preferred],
    }
    return TurnReview.model_validate(turn._asdict() | described)
