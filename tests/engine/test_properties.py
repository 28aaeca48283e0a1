"""What holds in every game, tried on seeded random ones."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from engine.board import SUPPLY
from engine.errors import Refusal
from engine.game import apply, list_legal, replay, to_entry
from engine.hexes import EVERYWHERE, NAMES, name_all, unpack
from engine.moves import expand, spell_out
from engine.names import LAND, ActionType, Status, Tile
from engine.nomads.gold import count_paid
from engine.nomads.options import WALLS
from engine.rulesets import NOMADS
from engine.state import Action
from engine.view import narrate
from tests.bench import plain
from tests.engine.helpers import END_TURN, UNDO, act, play_at_random

ODD = (ActionType.WALL, ActionType.REMOVE, ActionType.USE)


@pytest.fixture(scope="module", params=range(44))
def played(request):
    return play_at_random(
        request.param, lopsided=request.param % 4 == 3, nomads=request.param >= 24
    )


def accepts(state, seat, action):
    try:
        apply(state, to_entry(seat, action))
    except Refusal:
        return False
    return True


def list_candidates(state, chance):
    """Every hex for the mandatory build and each held tile, and samples of all else."""
    position, board = state.position, list(NAMES)
    held = {position.board.tile_at(home) for home in unpack(position.tiles[position.seat].held)}
    own = unpack(position.settlements[position.seat])
    candidates = [END_TURN, UNDO]
    for tile in (None, *Tile):
        targets = board if tile in (None, *held) else chance.sample(board, 5)
        kind = NOMADS.tiles[tile].action if tile in NOMADS.tiles else ActionType.BUILD
        origins = [None]
        if kind is ActionType.MOVE:
            origins = [chance.choice(own or board), chance.choice(board)]
        candidates += [Action(kind, tile, origin, to) for origin in origins for to in targets]
        candidates += [Action(other, tile, None, to) for other in ODD for to in (None, targets[0])]
    return candidates


def test_every_listed_action_is_accepted_and_any_other_is_refused(played):
    _, log, states = played
    chance = Random(len(log))
    for state in chance.sample(states, 8):
        seat = state.position.seat
        listed = {action for option in list_legal(state, seat) for action in expand(option)}
        for action in [*listed, *list_candidates(state, chance)]:
            assert accepts(state, seat, action) == (action in listed), action
        assert not any(accepts(state, (seat + 1) % state.setup.seats, action) for action in listed)


@pytest.mark.parametrize("played", range(24), indirect=True)
def test_the_plain_version_lists_the_same_actions(played):
    for state in played[2][:-1:3]:
        options = spell_out(list_legal(state, state.position.seat, undo_limit=0))
        listed = {(*key, NAMES.get(origin)): set(name_all(to)) for *key, origin, to in options}

        assert listed == plain.list_legal(plain.describe(state.position))


def test_settlements_and_cards_are_conserved(played):
    setup, log, states = played
    built, paid, victims = Counter(), Counter(), {}
    for event, state in zip(list(narrate(setup, log))[setup.seats :], states, strict=True):
        entry, position, deck = event.entry, state.position, state.deck
        change = (entry.target is not None) - (entry.origin is not None)
        done = log[event.undoes - 1] if event.undoes else entry
        if event.rival_lost:
            victims[event.version] = event.rival_lost.seat
            built[event.rival_lost.seat] -= 1
        else:
            built["walls" if done.type == "wall" else victims.get(event.undoes, entry.seat)] += (
                change
            )
        walls = position.nomads.walls if position.nomads else 0
        paid[entry.seat] += event.gold_paid or 0
        everywhere = deck.pile + deck.discards + deck.removed + deck.hands
        cards = Counter(card.terrain for card in everywhere if not card.scripted)

        assert [s.bit_count() for s in position.settlements] == [
            built[n] for n in range(setup.seats)
        ]
        assert max(built.values()) <= SUPPLY
        assert (EVERYWHERE ^ position.free).bit_count() == built.total()
        assert walls.bit_count() == built["walls"] <= WALLS
        assert all(count_paid(position, seat) == paid[seat] for seat in range(setup.seats))
        assert sum(position.settlements) + walls == EVERYWHERE ^ position.free
        assert cards == dict.fromkeys(LAND, 5)


def test_undo_restores_the_state(played):
    setup, log, states = played
    for entry, (before, after) in zip(log[setup.seats + 1 :], pairwise(states), strict=True):
        if entry.type in ("build", "move", *ODD) and after.deck is before.deck:
            undone = act(after, UNDO)

            assert undone._replace(version=before.version, table=before.table) == before
            assert list_legal(undone, entry.seat) == list_legal(before, entry.seat)


def test_every_game_ends_after_a_whole_round_and_replays_to_its_end(played):
    setup, log, states = played
    turns = Counter(entry.seat for entry in log if entry.type == "end_turn")

    assert states[-1].table.status is Status.SCORING
    assert states[-1].position.last_round
    assert len(turns) == setup.seats
    assert len(set(turns.values())) == 1
    assert replay(setup, log) == states[-1]


def test_these_games_undo_within_each_tile_of_several_steps():
    undone = set()
    for number in range(24, 44):
        _, log, states = play_at_random(number, lopsided=number % 4 == 3, nomads=True)
        undone |= {state.position.nomads.under_way for state in states if state.undo_to}
        undone |= {entry.type for entry in log}

    assert {"quarry", "resettlement", "sword", "use", "undo"} <= undone
    assert any(tile.startswith("donation") for tile in undone if tile)
