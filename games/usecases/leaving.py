"""Leaving a table, resigning and aborting."""

from engine.names import EntryType, SeatStatus, Status
from engine.state import Entry
from engine.tables import STAND_IN
from games import access, journal
from games.access import Caller
from games.errors import Code, Problem
from games.idempotency import idempotent
from games.journal import Journal
from games.replays import Replayed
from games.shapes.log import Actor


@idempotent("leave")
def leave(caller: Caller, game_id: str) -> Replayed:
    """Give up a seat, or decline an invitation, before the game starts."""
    with journal.open_for(caller, game_id) as game:
        vacate(game, access.require_seat(caller, game.seats).number, caller.actor)
    return game.replayed


@idempotent("resign")
def resign(caller: Caller, game_id: str) -> Replayed:
    with journal.open_for(caller, game_id) as game:
        seat = access.require_seat(caller, game.seats).number
        drop_out(game, Entry(EntryType.RESIGNED, seat), caller.actor)
    return game.replayed


@idempotent("abort")
def abort(caller: Caller, game_id: str) -> Replayed:
    """The app may abort at any time, and the player who created a game while it waits."""
    with journal.open_for(caller, game_id) as game:
        is_creator = access.is_creator(caller, game.game)
        if not (caller.is_app or (is_creator and game.state.table.status is Status.WAITING)):
            detail = (
                "Only the app, or its creator while it waits, may abort a game; you can resign."
            )
            raise Problem(Code.FORBIDDEN, detail)
        game.append(caller.actor, Entry(EntryType.ABORTED))
    return game.replayed


def vacate(game: Journal, number: int, by: Actor) -> None:
    """Open a seat of a waiting game. A player's table closes when its creator leaves it."""
    was_creator = game.game.creator_id == game.seats[number].player_id
    game.append(by, Entry(EntryType.LEFT, number))
    game.reseat(number, None)
    if was_creator:
        game.append(Actor.SYSTEM, Entry(EntryType.ABORTED))


def drop_out(game: Journal, entry: Entry, by: Actor) -> None:
    """Log a resignation or time-out. If play goes on, a bot takes a leaver's seat."""
    game.append(by, entry)
    table = game.state.table
    for number, seat in enumerate(table.seats):
        if table.status is Status.ACTIVE and seat.status is not SeatStatus.SEATED and not seat.bot:
            game.append(Actor.SYSTEM, Entry(EntryType.REPLACED, number, bot=STAND_IN))
