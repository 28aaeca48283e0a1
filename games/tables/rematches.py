"""Playing again with the same people."""

from engine.errors import Rule
from engine.names import ENDED
from games.accounts.callers import Caller
from games.common.enums import Visibility
from games.common.errors import Code, Problem
from games.models import Game
from games.play import replays
from games.play.access import require_seat
from games.play.journal import Journal
from games.play.locking import lock_visible_game
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.shapes.options import Options
from games.rulebook.checks import check_setup
from games.rulebook.setups import SetupInput
from games.tables import seating
from games.tables.creating import NewTable, Sitter, open_own_table


def rematch(caller: Caller, game_id: str) -> shapes.Game:
    """The first player to ask invites the others, and each who asks after that joins them.

    The old game's lock keeps it to one rematch. One that was aborted no longer counts.
    """

    def run() -> Replayed:
        with lock_visible_game(caller, game_id) as old:
            if not caller.is_app:
                require_seat(caller, old.seats)
            new = replays.find_rematches([old.game]).get(old.game.public_id)
            if new is None:
                return _create(caller, old)
            if caller.is_app:
                return replays.load(new)
            return seating.sit_down(caller, str(new.public_id), invited=True)

    return present_game(change_once(caller, run, "rematch", game_id), caller)


def _create(caller: Caller, old: Journal) -> Replayed:
    table = old.state.table
    if table.status not in ENDED or table.first_seat is None:
        detail = "A rematch follows a game that has started and ended."
        raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=table.status)
    if old.game.imported:
        raise Problem(Code.FORBIDDEN, "An imported game has no players to play again.")
    row = Game(
        app=caller.app,
        creator=caller.player,
        rematch_of=old.game.public_id,
        first_seat=(table.first_seat + 1) % len(table.seats),
        metadata=old.game.metadata,
        hints=old.game.hints,
        bank_seconds=old.game.bank_seconds,
        **{name: getattr(old.game, name) for name in Options.model_fields},
    )
    # Friends could otherwise feed each other's ratings at will.
    row.rated = row.rated and caller.is_app
    if old.game.challenge_id:
        row.visibility = Visibility.PRIVATE
    # An erased or banned player leaves an open seat. If that is the caller, they are refused later.
    sitters = [
        Sitter(seat.player if seat.player.is_active or seat.player == caller.player else None)
        if seat.player
        else Sitter(bot=played.bot)
        for seat, played in zip(old.seats, table.seats, strict=True)
    ]
    stored = old.game.setup
    requested = SetupInput(
        exclude_goals=stored.get("excluded_goals"), expansions=stored.get("expansions")
    )
    check_setup(caller.app, requested)
    return open_own_table(caller, NewTable(row, sitters, requested))
