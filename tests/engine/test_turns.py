import pytest

from engine.game import apply, list_legal, preview
from engine.hexes import BY_NAME, name_all
from engine.names import EntryType, Terrain
from engine.state import Entry, Tiles
from engine.tiles import count_left
from engine.view import look
from tests.engine.helpers import (
    END_TURN,
    UNDO,
    act,
    build,
    first_game,
    hexes,
    move,
    refuse,
    stage,
    start,
    targets,
)

MEADOW = """
    G0  G.  G.  G.  G.  D.
      L.  G.  G1  G.  G.  W.
    G.  G.  G.  L.  G.  G.
      G.  D.  D.  G.  G.  G.
"""
THREE_BUILDS = (build("B1"), build("C1"), build("D1"))


def test_a_refusal_names_the_rule_and_what_would_have_been_allowed():
    refusal = refuse(start(first_game(cards="grass")), build("A7"))

    assert refusal.rule == "wrong_terrain"
    assert refusal.detail.startswith("A7 is desert; this turn builds on grass. Allowed: E4, F4")
    assert "E4" in refusal.params["allowed"]


@pytest.mark.parametrize(
    ("tile", "actions", "rule"),
    [
        ("farm", [build("C2")], "occupied"),
        ("farm", [build("A2")], "wrong_terrain"),
        ("farm", [build("E1")], "not_adjacent"),
        ("farm", [build("B1"), END_TURN], "builds_left"),
        ("farm", [*THREE_BUILDS, build("E1")], "no_builds_left"),
        ("farm", [build("B1"), build("C1", "farm")], "builds_in_progress"),
        ("farm", [build("B1", "farm"), build("C1", "farm")], "tile_not_ready"),
        ("farm", [build("B1", "oasis")], "tile_not_ready"),
        ("farm", [UNDO], "nothing_to_undo"),
        ("farm", [move("farm", "A1", "B1")], "invalid_request"),
        ("barn", [build("B1", "barn")], "invalid_request"),
        ("barn", [move("barn", "C2", "B1")], "not_your_settlement"),
        ("barn", [move("barn", "A1", "A1")], "occupied"),
        ("harbor", [move("harbor", "A1", "B1")], "wrong_terrain"),
        ("paddock", [move("paddock", "A1", "B1")], "out_of_reach"),
        ("tavern", [build("B1", "tavern")], "out_of_reach"),
        ("tower", [build("B2", "tower")], "out_of_reach"),
        ("tower", [build("F1", "tower")], "not_adjacent"),
    ],
)
def test_each_broken_rule_has_its_code_and_points_at_its_action(tile, actions, rule):
    refusal = refuse(stage(MEADOW, tile=tile, ready="A2"), *actions)

    assert (refusal.rule, refusal.action) == (rule, len(actions) - 1)


def test_only_the_seat_to_move_may_act():
    state = start(first_game(cards="grass"))

    assert list_legal(state, 1) == []
    with pytest.raises(Exception, match="Seat 0 is to move"):
        apply(state, Entry(EntryType.BUILD, 1, target=BY_NAME["E4"]))


def test_the_last_settlements_cut_the_builds_short_and_idle_building_tiles():
    elsewhere = hexes(" ".join(f"{c}{row}" for c in "ABCDEFGHIJKLMNOPQRS" for row in (19, 20)))
    state = stage(MEADOW, ready="A2", elsewhere=elsewhere)
    assert state.position.builds_left == 1

    state = act(state, build("B1"))

    assert state.position.last_round
    assert refuse(state, build("C1")).rule == "supply_empty"
    assert refuse(state, build("C1", "farm")).rule == "supply_empty"
    assert act(state, END_TURN).position.seat == 1


def test_a_gained_tile_works_from_the_next_turn_and_a_hex_gives_a_seat_only_one():
    state = act(stage(MEADOW), *THREE_BUILDS[:1], build("B2"), build("B3"))

    assert name_all(state.position.tiles[0].new) == ["A2"]
    assert count_left(state.position, BY_NAME["A2"]) == 1
    assert "is new" in refuse(state, build("C1", "farm")).detail
    assert name_all(act(state, END_TURN).position.tiles[0].ready) == ["A2"]


def test_an_empty_location_gives_nothing():
    state = stage(MEADOW, seats=3)
    taken = Tiles(ever_taken=hexes("A2"))
    state = state._replace(position=state.position._replace(tiles=(Tiles(), taken, taken)))

    assert act(state, build("B1")).position.tiles[0] == Tiles()


def test_a_tile_is_lost_for_good_when_its_last_neighbour_moves_away():
    state = act(stage(MEADOW, tile="paddock", ready="A2"), move("paddock", "A1", "C1"))
    assert state.position.tiles[0].held == 0

    assert act(state, build("B1")).position.tiles[0].held == 0


@pytest.mark.parametrize(("origin", "to", "kept"), [("A1", "C1", "D3"), ("E3", "F1", "A2")])
def test_losing_one_of_two_tiles_leaves_the_other_ready(origin, to, kept):
    state = stage(MEADOW.replace("L.  G.  G.\n", "L.  G0  G.\n"), tile="paddock", ready="A2 D3")

    tiles = act(state, move("paddock", origin, to)).position.tiles[0]

    assert (name_all(tiles.ready), tiles.used) == ([kept], 0)


def test_a_settlement_whose_own_hex_is_the_only_adjacent_choice_stays_put():
    state = stage("D0  G0  D.  G.  L.", tile="barn", ready="E1")

    assert targets(state, "barn", "B1") == []
    assert targets(state, "barn", "A1") == ["D1"]


def test_undo_goes_back_through_the_turn_up_to_its_limit():
    state = stage(MEADOW)

    undone = act(state, *THREE_BUILDS, UNDO, UNDO, UNDO)

    assert (undone.position, undone.version) == (state.position, state.version + 6)
    assert refuse(undone, UNDO).rule == "nothing_to_undo"
    assert refuse(undone, build("B1"), UNDO, undo_limit=3).rule == "undo_limit"
    assert "undo" not in [
        kind for kind, *_ in list_legal(act(undone, build("B1")), 0, undo_limit=3)
    ]


class TestNoRoomOnTheTerrain:
    def setup_method(self):
        self.state = stage("G.  G.  D.  D.  D.", cards="grass forest grass canyon desert")

    def test_cards_are_drawn_until_one_fits(self):
        state = act(self.state, build("A1"), build("B1"))

        assert (state.position.terrain, state.position.builds_left) == (Terrain.DESERT, 1)
        assert state.deck.discards == ()

    def test_undo_stops_at_the_drawn_card(self):
        assert refuse(act(self.state, build("A1"), build("B1")), UNDO).rule == "nothing_to_undo"

    @pytest.mark.parametrize("guess", ["C1", "T20"])
    def test_a_batch_cannot_probe_the_drawn_card(self, guess):
        refusal = refuse(self.state, build("A1"), build("B1"), build(guess))

        assert (refusal.rule, refusal.action) == ("card_drawn", 1)

    def test_a_preview_stops_short_of_the_card(self):
        view = look(preview(self.state, 0, [build("A1"), build("B1")]), 0)

        assert (view.position.terrain, view.legal, view.cards) == (None, (), ("grass", None))

    def test_nothing_is_drawn_once_the_builds_are_done(self):
        state = stage("G.  G.  G.  D.")

        assert act(state, build("A1"), build("B1"), build("C1")).deck is state.deck
