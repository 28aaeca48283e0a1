"""What holds in every game, tried on seeded random ones."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from engine.errors import Refusal
from engine.game import apply, list_legal, replay, to_entry
from engine.hexes import EVERYWHERE, NAMES, name_all, unpack
from engine.moves import expand, spell_out
from engine.names import LAND, MOVING_TILES, ActionType, Status, Tile
from engine.state import SUPPLY, Action
from engine.view import narrate
from tests.bench import plain
from tests.engine.helpers import END_TURN, UNDO, act, play_at_random


@pytest.fixture(scope="module", params=range(24))
def played(request):
    return play_at_random(request.param, lopsided=request.param % 4 == 3)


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
        origins = [None]
        if tile in MOVING_TILES:
            origins = [chance.choice(own or board), chance.choice(board)]
        kind = ActionType.MOVE if tile in MOVING_TILES else ActionType.BUILD
        candidates += [Action(kind, tile, origin, to) for origin in origins for to in targets]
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


def test_the_plain_version_lists_the_same_actions(played):
    for state in played[2][:-1:3]:
        options = spell_out(list_legal(state, state.position.seat, undo_limit=0))
        listed = {(*key, NAMES.get(origin)): set(name_all(to)) for *key, origin, to in options}

        assert listed == plain.list_legal(plain.describe(state.position))


def test_settlements_and_cards_are_conserved(played):
    setup, log, states = played
    built = Counter()
    for event, state in zip(list(narrate(setup, log))[setup.seats :], states, strict=True):
        entry, position, deck = event.entry, state.position, state.deck
        built[entry.seat] += (entry.target is not None) - (entry.origin is not None)
        everywhere = deck.pile + deck.discards + deck.removed + deck.hands
        cards = Counter(card.terrain for card in everywhere if not card.scripted)

        assert [s.bit_count() for s in position.settlements] == [
            built[n] for n in range(setup.seats)
        ]
        assert max(built.values()) <= SUPPLY
        assert (EVERYWHERE ^ position.free).bit_count() == built.total()
        assert sum(position.settlements) == EVERYWHERE ^ position.free
        assert cards == dict.fromkeys(LAND, 5)


def test_undo_restores_the_state(played):
    setup, log, states = played
    for entry, (before, after) in zip(log[setup.seats + 1 :], pairwise(states), strict=True):
        if entry.type in ("build", "move") and after.deck is before.deck:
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
