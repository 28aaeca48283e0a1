from itertools import combinations, product
from random import Random

import pytest
from openskill.models import PlackettLuce

from games.models.standings import FIRST_MU, FIRST_SIGMA
from games.ratings.skills import Skill, update_skills

NEWCOMER = Skill(FIRST_MU, FIRST_SIGMA)


def list_finishing_orders(seats):
    """Every one, with ties, in every order of seats."""
    merits = product(range(seats), repeat=seats)
    return {tuple(1 + sum(other > own for other in merit) for own in merit) for merit in merits}


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_among_equals_a_better_place_never_gains_less(seats):
    chance = Random(seats)
    skills = [NEWCOMER, *(Skill(chance.uniform(15, 45), chance.uniform(0.8, 8)) for _ in range(3))]

    for skill, ranks in product(skills, list_finishing_orders(seats)):
        after = sorted(zip(ranks, update_skills([skill] * seats, ranks), strict=True))

        for (better, one), (worse, other) in combinations(after, 2):
            assert one.rating >= other.rating if better < worse else one.rating == other.rating


@pytest.mark.parametrize("seats", [3, 4, 5])
def test_a_win_at_a_large_table_moves_a_rating_as_far_as_one_at_two_seats(seats):
    winner, *_, last = update_skills([NEWCOMER] * seats, range(1, seats + 1))

    assert [winner.mu, last.mu] == pytest.approx(
        [mu for mu, _ in update_skills([NEWCOMER] * 2, [1, 2])]
    )
    # The model's drift for each game is shared out too, which leaves sigma a little lower.
    assert winner.sigma == pytest.approx(update_skills([NEWCOMER] * 2, [1, 2])[0].sigma, abs=0.02)


@pytest.mark.parametrize("ranks", [[1, 2], [2, 1]])
def test_two_seats_stay_on_the_scale_of_the_stored_ratings(ranks):
    model, skills = PlackettLuce(), [Skill(31, 4), NEWCOMER]

    expected = model.rate([[model.rating(*skill)] for skill in skills], ranks=ranks)

    assert update_skills(skills, ranks) == [pytest.approx((r.mu, r.sigma)) for [r] in expected]
