from dataclasses import replace
from random import Random

import pytest

from engine.board import Section, lay_nomad_tiles, read_board
from engine.errors import Refusal
from engine.game import apply, list_legal, play, replay, to_entry
from engine.hexes import BY_NAME, EVERYWHERE, NAMES, ONLY, SIZE, gather, locate, name_all
from engine.moves import expand, spell_out
from engine.names import LAND, ActionType, EntryType, Terrain, Tile
from engine.rulesets import NOMADS
from engine.sections import NOMADS_SECTIONS
from engine.setup import FIRST_GAME_GOALS, FIRST_GAME_SECTIONS, Setup, draw_goals, draw_sections
from engine.state import Action, Entry, Nomads, Tiles
from engine.turns import begin_turn

END_TURN, UNDO = Action(ActionType.END_TURN), Action(ActionType.UNDO)


def build(to, tile=None):
    return Action(ActionType.BUILD, tile and Tile(tile), None, BY_NAME[to])


def move(tile, origin, to):
    return Action(ActionType.MOVE, Tile(tile), BY_NAME[origin], BY_NAME[to])


def hexes(names):
    return gather(BY_NAME[name] for name in names.split())


def first_game(seats=2, cards="", seed=bytes(32), **options):
    script = tuple(map(Terrain, cards.split()))
    return Setup(seats, FIRST_GAME_SECTIONS, FIRST_GAME_GOALS, seed, script, **options)


def opening(setup, first=0, bots=()):
    joins = [
        Entry(EntryType.JOINED, n, bot="easy" if n in bots else None) for n in range(setup.seats)
    ]
    return [*joins, Entry(EntryType.STARTED, first)]


def start(setup, **options):
    return replay(setup, opening(setup, **options))


def act(state, *actions, **options):
    return play(state, state.position.seat, actions, **options)


def refuse(state, *actions, **options):
    with pytest.raises(Refusal) as caught:
        act(state, *actions, **options)
    return caught.value


def finish_turn(state):
    turn = state.turn
    while state.turn == turn and state.position.terrain:
        option = list_legal(state, state.position.seat)[0]
        state = act(state, END_TURN if not state.position.builds_left else expand(option)[0])
    return state


def targets(state, tile=None, origin=None):
    for _, used, lifted, allowed in spell_out(list_legal(state, state.position.seat)):
        if allowed and (used, NAMES.get(lifted)) == (tile, origin):
            return name_all(allowed)
    return []


def draw(picture, tile="farm", seats=2):
    """The top left of a board, the rest being mountains: a terrain letter, then a seat or a dot."""
    rows = [["M"] * SIZE for _ in range(SIZE)]
    settlements = [0] * seats
    for row, line in enumerate(picture.strip().splitlines()):
        for column, (letter, owner) in enumerate(line.split()):
            rows[row][column] = letter
            if owner != ".":
                settlements[int(owner)] |= ONLY[locate(row, column)]
    return read_board(["".join(row) for row in rows], [Tile(tile)]), tuple(settlements)


def stage(picture, *, tile="farm", ready="", cards="grass", seats=2, elsewhere=0):
    """Seat 0 to move on a drawn board, holding ready tiles from the location hexes in `ready`."""
    board, settlements = draw(picture, tile, seats)
    settlements = (settlements[0] | elsewhere, *settlements[1:])
    state = start(first_game(seats, cards))
    tiles = (Tiles(ever_taken=hexes(ready), ready=hexes(ready)), *state.position.tiles[1:])
    free = EVERYWHERE ^ sum(settlements)
    position = state.position._replace(board=board, settlements=settlements, free=free)
    return state._replace(position=begin_turn(position, tiles, 0, position.terrain))


def with_nomads(setup, chance):
    """Three of its sections, so that most games have several nomad tiles."""
    names = [*chance.sample(list(NOMADS_SECTIONS), 3), setup.sections[0].name]
    sections = tuple(Section(name, chance.random() < 0.5) for name in chance.sample(names, 4))
    goals = (chance.choice(NOMADS.goal_cards[-3:]), *setup.goals[:2])
    return setup._replace(sections=sections, goals=goals, expansions=("nomads",))


def hold(state, **tiles):
    """The game with Nomads, where seat 0 has these nomad tiles ready, by their spaces."""
    position = state.position
    laid = {BY_NAME[space]: Tile(tile) for space, tile in tiles.items()}
    board = lay_nomad_tiles(replace(position.board, rules=NOMADS), laid)
    own, spaces = position.tiles[0], gather(laid)
    own = own._replace(ever_taken=own.ever_taken | board.nomad_spaces, ready=own.ready | spaces)
    position = position._replace(
        board=board, tiles=(own, *position.tiles[1:]), nomads=Nomads(state.setup.goals)
    )
    return state._replace(position=position)


def play_at_random(number, seats=None, undo_limit=5, lopsided=False, nomads=False):
    """A seeded game: its set-up, its log, and the state before each action and at the end."""
    chance = Random(number)
    seed, seats = chance.randbytes(32), seats or chance.randint(2, 5)
    # Dealt mostly one terrain, it fills up and cards are redrawn, which a fair deal seldom does.
    cards = chance.choices(LAND, [1, 1, 12, 1, 1], k=500) if lopsided else ()
    setup = Setup(seats, draw_sections(seed), draw_goals(seed), seed, tuple(cards))
    if nomads:
        setup = with_nomads(setup, chance)
    log = opening(setup, first=chance.randrange(seats))
    states = [replay(setup, log)]
    while (state := states[-1]).position.terrain:
        assert len(log) < 2000, "the game does not end"
        seat = state.position.seat
        option = chance.choice(list_legal(state, seat, undo_limit=undo_limit))
        log.append(to_entry(seat, chance.choice(expand(option))))
        states.append(apply(state, log[-1]))
    return setup, log, states
