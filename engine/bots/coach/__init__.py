"""The coach: a hint for the turn being played, and a review of a game that is over."""

from engine.bots.coach.hints import Hint, suggest
from engine.bots.coach.reasons import Reason, ReasonCode
from engine.bots.coach.reviews import Review, TurnReview, review

__all__ = ["Hint", "Reason", "ReasonCode", "Review", "TurnReview", "review", "suggest"]
