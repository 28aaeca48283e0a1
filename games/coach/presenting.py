"""Turning the engine's hints and reviews into shapes."""

from collections.abc import Iterable
from typing import Any

from engine import state
from engine.bots import coach
from engine.formats.actions import describe_action
from games.coach.reasons import describe_reason
from games.coach.shapes import Action, Hint, Reason, Review, SeatReview, TurnReview
from games.common.fields import Json


def store_hint(hint: coach.Hint) -> dict[str, Any]:
    """Prepare a hint for storing. Its texts are left out, since they depend on the language."""
    return {
        "actions": [action.model_dump(mode="json") for action in _actions(hint.actions)],
        "reasons": [reason._asdict() for reason in hint.reasons],
    }


def present_hint(stored: dict[str, Any], version: int, language: str, names: list[str]) -> Hint:
    reasons = [coach.Reason(**reason) for reason in stored["reasons"]]
    return Hint(
        version=version,
        actions=stored["actions"],
        reasons=[
            Reason(
                code=coach.ReasonCode(r.code),
                params=Json(r.params),
                text=describe_reason(r, language, names),
                action=r.action,
            )
            for r in reasons
        ],
    )


def present_review(found: coach.Review) -> Review:
    turns = [
        TurnReview(
            number=turn.number,
            seat=turn.seat,
            version=turn.began_at_version,
            card=turn.card,
            played=_actions(turn.played),
            gold=list(turn.gold),
            preferred=_actions(turn.preferred),
            gold_lost=turn.gold_lost,
        )
        for turn in found.turns
    ]
    seats = [
        SeatReview(seat=seat, costliest_turns=list(n)) for seat, n in enumerate(found.costliest)
    ]
    return Review(turns=turns, seats=seats)


def _actions(actions: Iterable[state.Action]) -> list[Action]:
    return [Action.model_validate(describe_action(action)) for action in actions]
