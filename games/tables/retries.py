"""Playing on from a turn of a finished game, to learn from a mistake."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from engine.bots import BotLevel
from engine.chance import SEED_BYTES
from engine.errors import BrokenLog, Rule
from engine.game import replay
from engine.hexes import unpack
from engine.names import EntryType, Status
from engine.record import list_draws
from engine.setup import Setup
from engine.state import Entry, State
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.models import Game
from games.play import replays
from games.play.access import find_game, require_seat, require_unsealed
from games.play.journal import ACTION_ENTRIES
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.shapes.options import Options
from games.rulebook.checks import require_opt_in
from games.tables.creating import NewTable, Sitter, open_own_table
from games.tables.shapes import RetryInput


def retry(caller: Caller, game_id: str, request: RetryInput) -> shapes.Game:
    """The new game has the old one's actions and face-up cards so far, and then a new deck."""
    create = partial(_create, caller, game_id, request)
    return present_game(change_once(caller, create, "retry", game_id, request), caller)


def _create(caller: Caller, game_id: str, request: RetryInput) -> Replayed:
    old, seats = find_game(caller, game_id)
    own = require_seat(caller, seats).number
    require_unsealed(old, "A retry")
    if old.status != Status.FINISHED:
        detail = f"Only a finished game can be retried, and this one is {old.status}."
        raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=old.status)
    state = replays.load(old, seats, request.version).state
    if state.position.terrain is None or state.position.seat != own:
        detail = f"It was not your turn at version {request.version}; the review lists your turns."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/version")
    require_opt_in(caller.app, state.setup.expansions, "")
    log = replays.load_log(old, request.version)
    bots = {entry.seat: entry.bot for entry in log if entry.type is EntryType.JOINED}
    sitters = [
        Sitter(caller.me) if n == own else Sitter(bot=request.bot or bots[n] or BotLevel.MEDIUM)
        for n in range(len(seats))
    ]
    row = Game(app=caller.app, creator=caller.me, retry_of=old.public_id, **dict(Options()))
    row.first_seat, played = state.table.first_seat, _list_actions(log)
    return open_own_table(caller, NewTable(row, sitters, _deal_again(state, log), played))


def _list_actions(log: Sequence[Entry]) -> list[Entry]:
    """List the log's actions, without those that were undone."""
    actions: list[Entry] = []
    for entry in log:
        if entry.type is EntryType.UNDO:
            actions.pop()
        elif entry.type in ACTION_ENTRIES:
            actions.append(entry)
    return actions


def _deal_again(state: State, log: Sequence[Entry]) -> Setup:
    """Script the cards that were drawn, but for as many of the rivals' hidden ones as can go.

    Those are the last that were drawn, unless a card that had no room was replaced after them.
    """
    board, drawn = state.position.board, tuple(list_draws(state.setup, log))
    nomads = tuple((space, board.tile_at(space)) for space in unpack(board.nomad_spaces))
    seed = secrets.token_bytes(SEED_BYTES)
    setup = state.setup._replace(seed=seed, has_chosen_seed=False, cards=drawn, nomads=nomads)
    for hidden in range(state.setup.seats - 1, 0, -1):
        shorter = setup._replace(cards=drawn[:-hidden])
        with suppress(BrokenLog):
            if replay(shorter, log).position == state.position:
                return shorter._replace(invited=())
    return setup._replace(invited=())
