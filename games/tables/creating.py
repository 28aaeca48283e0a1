"""Creating a game."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from django.db import transaction

from engine.names import EntryType, Status
from engine.setup import Setup
from engine.state import Entry
from games.accounts import access, usage
from games.accounts.callers import Caller, find_player
from games.accounts.ownership import require_owned
from games.common.enums import Actor, EventType
from games.common.errors import Code, Problem
from games.models import Game, Player
from games.play.journal import Journal
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.storing import store_new
from games.rulebook.checks import check_setup
from games.rulebook.setups import SetupInput, draw_setup
from games.tables import invitations, invite_codes, quotas, seating
from games.tables.shapes import GameInput


class Sitter(NamedTuple):
    """A player, a bot, or neither for an open seat."""

    player: Player | None = None
    bot: str | None = None


class NewTable(NamedTuple):
    """A game's row with its options, who sits where, and its deal. What that lacks is drawn."""

    row: Game
    sitters: Sequence[Sitter]
    deal: SetupInput | Setup
    # Actions that are played as the game opens, for a retry.
    played: Sequence[Entry] = ()

    @property
    def invited(self) -> dict[int, Player]:
        """By seat. A game that has a creator invites its other players."""
        players, creator = [sitter.player for sitter in self.sitters], self.row.creator
        return {n: one for n, one in enumerate(players) if one and creator not in (None, one)}


def create_game(caller: Caller, request: GameInput) -> shapes.Game:
    """An app key seats its players outright; a player takes a seat and invites the others."""
    created = change_once(caller, partial(_create, caller, request), "create_game", request)
    return present_game(created, caller)


def _create(caller: Caller, request: GameInput) -> Replayed:
    _check_options(caller, request)
    sitters = [
        Sitter(find_player(caller.app, seat.player, pointer=f"/seats/{number}/player"))
        if seat.player
        else Sitter(bot=seat.bot)
        for number, seat in enumerate(request.seats)
    ]
    options = request.model_dump(exclude={"seats", "setup"})
    row = Game(app=caller.app, creator=caller.player, **options)
    return open_own_table(caller, NewTable(row, sitters, request.setup or SetupInput()))


def open_own_table(caller: Caller, table: NewTable) -> Replayed:
    """Open a table that a caller asks for, if its players have room for it and may meet."""
    players, invited = [sitter.player for sitter in table.sitters], list(table.invited.values())
    is_practice = bool(table.row.scenario or table.row.retry_of)
    if is_practice:
        quotas.check_room_to_practise(caller.me, table.row)
    else:
        seated = [one for one in players if one and one not in invited]
        quotas.check_room(caller.app, seated, invited)
    if caller.player and invited:
        invitations.note_sent(caller.player, invited)
    seating.check_players(table.row, players)
    require_owned(caller.app, table.deal.expansions, host=caller.player, guests=players)
    quotas.count_game(caller, is_practice=is_practice)
    [opened] = open_tables([table], caller.actor)
    return opened


@transaction.atomic(savepoint=False)
def open_tables(tables: Sequence[NewTable], by: Actor) -> list[Replayed]:
    """Store new games of one app, whose players have been locked and admitted."""
    journals = [_lay_table(table, by) for table in tables]
    store_new(journals)
    return [journal.replayed for journal in journals]


def _lay_table(table: NewTable, by: Actor) -> Journal:
    (row, sitters, deal, played), invited = table, table.invited
    if isinstance(deal, Setup):
        row.store_setup(deal)
    else:
        drawn = draw_setup(row.app, deal, len(sitters), tuple(invited))
        row.store_setup(drawn, excluded_goals=deal.exclude_goals or ())
    journal = Journal.begin(row, [sitter.player for sitter in sitters])
    for number, sitter in enumerate(sitters):
        if (sitter.bot or sitter.player) and number not in invited:
            journal.append(by, Entry(EntryType.JOINED, number, bot=sitter.bot))
    if invited:
        journal.notify(EventType.GAME_INVITED, invited)
    if invited and row.rematch_of:
        journal.notify(EventType.REMATCH_OFFERED, invited)
    transaction.on_commit(partial(usage.count, row.app_id, "games"))
    seating.start_if_full(journal)
    for entry in played:
        journal.restore(entry, Actor.SYSTEM, row.updated_at, None)
    if journal.state.table.status is Status.WAITING:
        invite_codes.assign_code(row)
    return journal


def _check_options(caller: Caller, request: GameInput) -> None:
    check_setup(caller.app, request.setup)
    scripted = request.setup.scripted_parts if request.setup else []
    for part in scripted:
        access.require_app(caller, f"script the {part}", pointer=f"/setup/{part}")
    if request.metadata is not None:
        access.require_app(caller, "set metadata", pointer="/metadata")
    if request.rated:
        access.require_app(caller, "create a rated game", pointer="/rated")
        needs = {
            "needs a clock; set `turn_seconds`": request.turn_seconds is None,
            "starts with humans only": any(seat.bot for seat in request.seats),
            "can't have a scripted deal": bool(scripted),
            "begins on an empty board": bool(request.setup and request.setup.start),
        }
        if need := next((need for need, is_missed in needs.items() if is_missed), None):
            raise Problem(Code.INVALID_REQUEST, f"A rated game {need}.", pointer="/rated")
    if caller.player and all(seat.player != caller.player.external_id for seat in request.seats):
        detail = "A player who creates a game must take one of its seats."
        raise Problem(Code.FORBIDDEN, detail, pointer="/seats")
