"""What a finishing order says of its players' skill."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

# It compares every two players, so that among equals a better place never gains less.
_MODEL = BradleyTerryFull()
POINTS_PER_MU = 40


class Skill(NamedTuple):
    mu: float
    sigma: float

    @property
    def rating(self) -> int:
        return max(0, round(1000 + POINTS_PER_MU * (self.mu - 3 * self.sigma)))


def update_skills(skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
    """The model counts each opponent as a game of its own. Here a table counts as one game."""
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    opponents = len(skills) - 1
    return [
        Skill(mu + (rated.mu - mu) / opponents, sigma + (rated.sigma - sigma) / opponents)
        for (mu, sigma), [rated] in zip(skills, _MODEL.rate(teams, ranks=list(ranks)), strict=True)
    ]
