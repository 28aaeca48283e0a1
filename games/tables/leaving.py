"""Leaving a table, resigning and aborting."""

from contextlib import suppress
from copy import copy

from django.db.models import Q

from engine.names import EntryType, SeatStatus, Status
from engine.state import Entry
from engine.tables import list_stand_ins
from games import models
from games.accounts.callers import Caller
from games.common.enums import Actor, EventType
from games.common.errors import Code, Problem
from games.models import Seat
from games.play.access import is_creator, require_seat
from games.play.damage import DamagedGame
from games.play.journal import Journal
from games.play.locking import change_game, lock_game, lock_visible_game
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes.games import Game
from games.tables import invitations


def leave(caller: Caller, game_id: str) -> Game:
    """Give up a seat, or decline an invitation, before the game starts."""

    def run() -> Replayed:
        with lock_visible_game(caller, game_id) as journal:
            _give_up(journal, require_seat(caller, journal.seats), caller.actor)
        return journal.replayed

    return present_game(change_once(caller, run, "leave", game_id), caller)


def resign(caller: Caller, game_id: str) -> Game:
    def change(journal: Journal) -> None:
        resign_seat(journal, require_seat(caller, journal.seats), caller.actor)

    return present_game(change_game(caller, game_id, change, "resign"), caller)


def resign_seat(journal: Journal, seat: Seat, by: Actor) -> None:
    """Raises a `Refusal`, and changes nothing, if the seat has left or the game is not active."""
    drop_out(journal, Entry(EntryType.RESIGNED, seat.number), by)


def abort(caller: Caller, game_id: str) -> Game:
    """The app may abort at any time, and the player who created a game while it waits."""

    def change(journal: Journal) -> None:
        game = journal.game
        if not (caller.is_app or (is_creator(caller, game) and game.status == Status.WAITING)):
            detail = (
                "Only the app, or its creator while it waits, may abort a game; you can resign."
            )
            raise Problem(Code.FORBIDDEN, detail)
        journal.abort(caller.actor)

    return present_game(change_game(caller, game_id, change, "abort"), caller)


def call_off(game_pk: int) -> None:
    """Abort a contest's game, unless its last turn has been played or it has gone meanwhile."""
    with suppress(models.Game.DoesNotExist), lock_game(game_pk) as journal:
        game = journal.game
        is_stranded = game.status == Status.SCORING and game.damaged_version is not None
        if game.status == Status.ACTIVE or is_stranded:
            journal.abort(Actor.SYSTEM)


def decline_invitations(which: Q) -> None:
    """Decline the invitations to these seats, just as their players would."""
    invited = Seat.objects.filter(which, status=SeatStatus.INVITED, game__status=Status.WAITING)
    for game_pk in invited.values_list("game", flat=True):
        with suppress(DamagedGame, models.Game.DoesNotExist), lock_game(game_pk) as journal:
            for seat in invited.filter(game=game_pk):
                _give_up(journal, seat, Actor.PLAYER)


def _give_up(journal: Journal, seat: Seat, by: Actor) -> None:
    if seat.player and seat.status == SeatStatus.INVITED:
        invitations.note_answer(journal.game.creator_id, seat.player, accepted=False)
    vacate(journal, seat.number, by)


def vacate(journal: Journal, number: int, by: Actor) -> None:
    """Open a seat of a waiting game. A table closes if its creator leaves, a rematch if anyone."""
    leaver = copy(journal.seats[number])
    journal.append(by, Entry(EntryType.LEFT, number))
    journal.reseat(number, None)
    declined = leaver.status == SeatStatus.INVITED
    journal.notify_others(
        EventType.INVITATION_DECLINED if declined else EventType.PLAYER_LEFT, leaver
    )
    if journal.game.creator_id == leaver.player_id or journal.game.rematch_of:
        journal.abort(Actor.SYSTEM)


def drop_out(journal: Journal, entry: Entry, by: Actor) -> None:
    """Log a resignation or time-out. If play goes on, a bot takes a leaver's seat."""
    journal.append(by, entry)
    for stand_in in list_stand_ins(journal.state.table):
        journal.append(Actor.SYSTEM, stand_in)
        journal.notify_others(EventType.PLAYER_LEFT, journal.seats[stand_in.seat or 0])
