import pytest

from engine.hexes import (
    BY_NAME,
    EVERYWHERE,
    NAMES,
    ONLY,
    TWO_AWAY_IN_LINE,
    around,
    extend_lines,
    name_all,
    split_areas,
)
from tests.bench import plain
from tests.engine.helpers import hexes


@pytest.mark.parametrize(
    ("name", "touching"),
    [("C3", "B2 C2 B3 D3 B4 C4"), ("C4", "C3 D3 B4 D4 C5 D5"), ("A1", "B1 A2"), ("T20", "T19 S20")],
)
def test_even_rows_sit_half_a_hex_to_the_right(name, touching):
    assert name_all(around(hexes(name)) & EVERYWHERE) == touching.split()


def test_no_step_or_jump_wraps_round_an_edge():
    for hex_, name in NAMES.items():
        assert set(name_all(around(ONLY[hex_]) & EVERYWHERE)) == plain.NEIGHBOURS[name]
        assert set(name_all(TWO_AWAY_IN_LINE[hex_])) == plain.JUMPS[name]
    assert len(BY_NAME) == 400


@pytest.mark.parametrize(
    ("line", "ends"),
    [
        ("B1 C1 D1", "A1 E1"),
        ("R2 S2 T2", "Q2"),
        ("C3 C4 D5", "B2 D6"),
        ("C3 C4 C5", ""),
        ("B1 C1 E1", ""),
    ],
)
def test_only_a_straight_unbroken_line_of_three_has_ends(line, ends):
    assert name_all(extend_lines(hexes(line)) & EVERYWHERE) == ends.split()


def test_areas_are_groups_that_touch():
    areas = split_areas(hexes("A1 B1 B2 T2 A3 K10"))

    assert [name_all(area) for area in areas] == [["A1", "B1", "B2"], ["T2"], ["A3"], ["K10"]]
