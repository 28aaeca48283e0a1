from itertools import count, product
from random import Random

import pytest

from engine.board import Section
from engine.bots import BotLevel, finish_turn, make_bot, play_turn
from engine.bots.planner import EXPERT, HARD, MEDIUM, Planner, Strength, plan_turn
from engine.bots.search import Effort, never
from engine.bots.simple import choose_greedily
from engine.deck import shuffle_deck
from engine.game import apply, to_entry
from engine.hexes import NAMES, gather
from engine.moves import expand
from engine.names import GOAL_CARDS, Goal, Terrain
from engine.scoring import score_game
from engine.sections import SECTIONS
from engine.setup import Setup
from engine.view import look
from tests.engine.helpers import END_TURN, act, build, hexes, hold, play_at_random, stage, start

PLANNERS = [BotLevel.MEDIUM, BotLevel.HARD, BotLevel.EXPERT, BotLevel.MASTER]
SEATS = [2, 3, 4, 5]
# With one more settlement on the drawn board, these leave a supply of three.
LAST_TURN = gather(list(NAMES)[-36:])


def deal(seats):
    """Between them, the deals for 2 to 5 seats hold every section and every goal card."""
    sections = list(SECTIONS)[seats % 2 :: 2]
    goals = (GOAL_CARDS * 2)[3 * (seats - 2) :][:3]
    return Setup(seats, tuple(map(Section, sections)), goals, bytes([seats]) * 32)


def play_for(goals, state):
    return state._replace(setup=state.setup._replace(goals=tuple(map(Goal, goals.split()))))


def think(state, level, out_of_time=never):
    """The state after the bot's turn, and the hexes that it built on or moved to."""
    entries = finish_turn(state, level, Random(1), out_of_time)
    for entry in entries:
        state = apply(state, entry)
    return state, [NAMES[entry.target] for entry in entries if entry.target]


def test_the_deals_hold_every_section_and_goal_card():
    assert {section.name for n in SEATS for section in deal(n).sections} == set(SECTIONS)
    assert {goal for n in SEATS for goal in deal(n).goals} == set(GOAL_CARDS)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "seats"), [*product(list(BotLevel)[:-1], SEATS), (BotLevel.MASTER, 3)]
)
def test_a_bot_plays_a_whole_game_without_undoing(level, seats):
    state, kinds = start(deal(seats), first=1), set()

    while state.position.terrain:
        # These are slow, so they take one seat and leave the rest to `easy`.
        plays = level not in (BotLevel.EXPERT, BotLevel.MASTER) or state.position.seat == 0
        for entry in finish_turn(state, level if plays else BotLevel.EASY, Random(state.version)):
            state = apply(state, entry)
            kinds.add(entry.type)

    assert state.table.end_reason == "completed"
    assert "undo" not in kinds


@pytest.mark.parametrize("level", BotLevel)
@pytest.mark.parametrize("tile", SECTIONS)
def test_a_bot_uses_each_tile_where_it_pays(level, tile):
    # Every free hex of the top row is beside a mountain; the settlement on B3 is not.
    # The last row gives every card some land, as any board that the network knows does.
    picture = """
        L.  G0  G0  G0  G.  G.  G.  G.  G.  G.  D.  W.
          T.  T.  T.  M.  M.  M.  M.  M.  M.  M.  M.  M.
        T.  T0  T.  T.  T.  T.  T.  T.  T.  T.  T.  T.
          T.  T.  T.  T.  T.  T.  T.  T.  T.  T.  T.  T.
        C.  C.  C.  C.  F.  F.  F.  F.  D.  D.  D.  D.
    """
    state = play_for("miners", stage(picture, tile=tile, ready="A1", cards="grass forest"))
    tries = 1 if level in PLANNERS else 20

    turns = [finish_turn(state, level, Random(number)) for number in range(tries)]

    assert tile in {entry.tile for turn in turns for entry in turn}


@pytest.mark.parametrize("number", range(6))
def test_easy_takes_the_action_that_most_raises_its_gold(number):
    for state in play_at_random(number)[2][:-1:15]:
        seat = state.position.seat
        view = look(state, seat, undo_limit=0)
        actions = [action for option in view.legal for action in expand(option)]
        gold = {action: score_game(act(state, action))[seat].gold for action in actions}

        assert gold[choose_greedily(view, Random(1))] == max(gold.values())


@pytest.mark.parametrize("level", PLANNERS)
def test_a_planner_takes_a_tile_rather_than_a_gold(level):
    picture = """
        L.  G.  G.  G.  T.  T.  G.  G.  G.  W.
          T.  T.  T.  T.  T.  T.  T.  T.  T.  T.
        D.  D.  D.  D.  D.  D.  D.  D.  D.  D.
    """

    after, _ = think(play_for("fishermen", stage(picture, cards="grass desert")), level)

    assert after.position.tiles[0].held == hexes("A1")


@pytest.mark.parametrize("level", [BotLevel.HARD, BotLevel.EXPERT])
def test_a_search_gives_up_gold_now_for_more_within_the_turn(level):
    picture = """
        G.  G.  G.  G0  G.  G.  G.  K.
          T.  W.  T.  T.  T.  T.  T.  T.
    """
    state = play_for("fishermen", stage(picture, cards="grass forest", elsewhere=LAST_TURN))

    assert think(state, level)[1] == ["E1", "F1", "G1"]


@pytest.mark.parametrize(("level", "blocks"), [(BotLevel.HARD, False), (BotLevel.EXPERT, True)])
def test_only_the_expert_takes_the_hex_that_a_rival_needs(level, blocks):
    picture = "G.  W.  G.  W.  G.  W.  K.  T1  G.  T1  K.  D.  D.  D."
    state = stage(picture, cards="grass desert", elsewhere=LAST_TURN | hexes("A18"))

    _, targets = think(play_for("merchants", state), level)

    assert ("I1" in targets) == blocks


@pytest.mark.parametrize(("gone", "spoils"), [(Terrain.DESERT, "C1"), (Terrain.FOREST, "K1")])
def test_the_expert_gives_up_the_jump_whose_cards_are_all_gone(gone, spoils):
    # Each patch of grass touches a barren desert or forest, which bars the jump to a castle.
    picture = """
        D.  D.  G.  G.  G.  W.  W.  W.  G.  G.  G.  T.  T.
          D.  W.  W.  W.  W.  W.  W.  W.  W.  W.  W.  T.  W.
        D.  W.  W.  W.  D.  K.  W.  K.  T.  W.  W.  W.  T.
    """
    view = look(play_for("", stage(picture)), 0)._replace(discards=(gone,) * 5)

    assert build(spoils) in plan_turn(view, EXPERT)


@pytest.mark.parametrize("level", BotLevel)
def test_a_bot_plans_again_after_a_redraw(level):
    state = stage("G.  T.  D.  D.  D.  T.  C.  F.", cards="grass canyon desert")

    after, targets = think(state, level)

    assert targets[0] == "A1"
    assert set(targets[1:]) < {"C1", "D1", "E1"}
    assert (len(targets), after.position.seat) == (3, 1)


@pytest.mark.parametrize("level", PLANNERS)
def test_a_bot_finishes_a_turn_that_a_player_began(level):
    state = act(stage("G.  G.  G.  T.  G.  D.  C.  F.", cards="grass desert"), build("A1"))

    entries = finish_turn(state, level, Random(1))

    assert entries == [to_entry(0, action) for action in (build("B1"), build("C1"), END_TURN)]


@pytest.mark.parametrize("level", BotLevel)
def test_a_bot_goes_on_from_within_any_tile_of_nomads(level):
    states = [s for n in range(24, 30) for s in play_at_random(n, nomads=True)[2][:-1]]
    within = {(s.position.nomads.under_way, s.position.nomads.has_outpost): s for s in states}

    for state in within.values():
        after, _ = think(state, level)

        assert after.turn != state.turn or after.table.status == "scoring"
    assert len(within) > 5


@pytest.mark.parametrize("level", PLANNERS[1:])
@pytest.mark.parametrize(
    ("goal", "tile"),
    [("fishermen", "donation_grass"), ("fishermen", "sword"), ("ambassadors", "outpost")],
)
def test_a_search_uses_a_nomad_tile_where_it_pays(level, goal, tile):
    picture = """
        N.  G0  G.  G.  G.  G.  G.  G.  W.  G.  T1  G.
          W.  W.  W.  W.  W.  W.  W.  W.  W.  G.  G.  W.
    """
    state = hold(play_for(goal, stage(picture, cards="grass forest")), A1=tile)

    assert tile in {entry.tile for entry in finish_turn(state, level, Random(1))}


@pytest.mark.parametrize(
    ("level", "nomads"), [*product(BotLevel, [False]), (BotLevel.EXPERT, True)]
)
def test_a_choice_never_depends_on_hidden_cards_or_the_seed(level, nomads):
    step = 60 if level is BotLevel.MASTER else 30
    for state in play_at_random(2, seats=3, nomads=nomads)[2][:-1:step]:
        deck, other = state.deck, shuffle_deck(b"another seed", (), 3)
        hands = [
            card if n == state.position.seat else other.pile[n] for n, card in enumerate(deck.hands)
        ]
        twin = state._replace(
            setup=state.setup._replace(seed=other.seed),
            deck=deck._replace(seed=other.seed, pile=deck.pile[::-1], hands=tuple(hands)),
        )

        assert finish_turn(twin, level, Random(1)) == finish_turn(state, level, Random(1))


@pytest.mark.parametrize("level", PLANNERS)
def test_a_search_is_repeatable_whatever_its_chance(level):
    for state in play_at_random(3)[2][:-1:70]:
        assert finish_turn(state, level, Random(1)) == finish_turn(state, level, Random(2))


def test_a_search_keeps_close_to_its_budget():
    view = look(start(deal(2)), 0)
    evaluated = []
    for positions in (0, 150, 300):
        searcher = Planner(view, HARD._replace(effort=Effort(positions, movers=1))).searcher
        searcher.search(view.position)
        evaluated.append(searcher.evaluated)

    assert evaluated[0] < evaluated[1] < evaluated[2] < 300 + evaluated[0]


def test_out_of_time_a_bot_plays_the_turn_that_needs_no_search():
    hasty = make_bot(MEDIUM._replace(effort=HARD.effort._replace(positions=0)))

    for state in play_at_random(4)[2][:-1:25]:
        entries = finish_turn(state, BotLevel.HARD, Random(1), lambda: True)

        assert entries == play_turn(state, hasty, Random(1))[0]


def test_out_of_time_the_expert_evaluates_no_more_than_it_would_with_no_budget():
    view = look(start(deal(2)), 0)
    late = Planner(view, EXPERT, lambda: True)
    thrifty = Planner(view, Strength(EXPERT.effort._replace(positions=0)))

    assert late.choose().actions == thrifty.choose().actions
    assert late.searcher.evaluated == thrifty.searcher.evaluated


@pytest.mark.parametrize("patience", [0, 5, 50, 100])
def test_the_expert_finishes_its_turn_whenever_time_runs_out(patience):
    state, asked = start(deal(2)), count()

    after, _ = think(state, BotLevel.EXPERT, lambda: next(asked) >= patience)

    assert after.turn.number == state.turn.number + 1
    assert next(asked) > patience
