import pytest

from engine.hexes import name_all
from engine.names import Goal
from engine.scoring import score_lines, score_position
from tests.engine.helpers import draw, hexes

PICTURE = """
    K.  G0  G0  L.  W.  G0  G.  K.
      G0  G.  G.  W0  W.  G.  G1  G1
    G.  G.  G.  G.  G.  G.  G.  G.
      G0  G.  G.  G.  G.  G.  G.  G.
"""


def score(goal, settlements=None, seat=0):
    board, drawn = draw(PICTURE)
    line = score_lines(board, [Goal(goal)], settlements or drawn, seat)[0]
    return line.gold, " ".join(name_all(line.hexes))


@pytest.mark.parametrize(
    ("goal", "gold", "earned_by"),
    [
        ("castles", 3, "A1"),
        ("fishermen", 1, "F1"),
        ("miners", 1, "A4"),
        ("workers", 4, "B1 C1 A2 D2"),
        ("merchants", 8, "A1 D1"),
        ("discoverers", 3, "B1 A2 A4"),
        ("knights", 6, "B1 C1 F1"),
        ("hermits", 4, "B1 F1 D2 A4"),
        ("citizens", 1, "B1 C1 A2"),
        ("farmers", 0, ""),
        ("lords", 48, "B1 C1 F1 A2 D2 A4"),
        ("sovereigns", 12, "B1 C1 A2"),
    ],
)
def test_each_line_names_the_hexes_that_earned_it(goal, gold, earned_by):
    assert score(goal) == (gold, earned_by)


def test_farmers_pay_for_the_thinnest_sector():
    assert score("farmers", [hexes("A1 B1 K1 L1 A11 B11 T20")]) == (3, "T20")


def test_lords_pay_the_two_highest_counts_however_many_share_them():
    rows = [" ".join(f"{c}{row}" for c in "ABCDEFGH"[:n]) for row, n in enumerate((8, 8, 6, 2), 1)]
    empty_sectors = 3 * 12

    gold = [score("lords", [hexes(row) for row in rows], seat)[0] for seat in range(4)]

    assert [g - empty_sectors for g in gold] == [12, 12, 6, 0]


@pytest.mark.parametrize(
    ("seats", "gold"),
    [(["A1 B1", "A5 B5", "A9 C9 E9"], [12, 12, 0]), (["", ""], [0, 0]), (["A1", ""], [12, 0])],
)
def test_sovereigns_pay_every_seat_with_a_largest_area(seats, gold):
    settlements = [hexes(names) for names in seats]

    assert [score("sovereigns", settlements, seat)[0] for seat in range(len(seats))] == gold


@pytest.mark.parametrize(("leavers", "ranks"), [((), [1, 1, 3, 4]), ((1, 0), [3, 4, 1, 2])])
def test_ties_share_a_rank_and_the_earliest_leaver_is_last(leavers, ranks):
    settlements = [hexes(names) for names in ("A10 B10", "A12 B12", "A14", "")]

    scores = score_position(draw(PICTURE)[0], [Goal.KNIGHTS], settlements, leavers)

    assert [s.rank for s in scores] == ranks
