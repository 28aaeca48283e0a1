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
from games.common.enums import Actor, EventType
from games.common.errors import Code, Problem
from games.models import Game, Player
from games.play.idempotency import run_once
from games.play.journal import begin_log
from games.play.presenting import present_game
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.rulebook.checks import check_setup
from games.rulebook.setups import SetupInput, draw_setup
from games.tables import invitations, invite_codes, quotas, seating
from games.tables.shapes import GameInput


class Sitter(NamedTuple):
    """A player, a bot, or neither for an open seat."""

    player: Player | None = None
    bot: str | None = None


def create_game(caller: Caller, request: GameInput) -> shapes.Game:
    """An app key seats its players outright; a player takes a seat and invites the others."""
    created = run_once(caller, Replayed, partial(_create, caller, request), "create_game", request)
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
    return open_table(row, sitters, request.setup or SetupInput(), caller.actor)


@transaction.atomic
def open_table(
    row: Game, sitters: Sequence[Sitter], deal: SetupInput | Setup, by: Actor
) -> Replayed:
    """Store a new game with these options. With a creator, its other players are invited.

    What `deal` leaves out is drawn. A contest has locked and admitted its players already.
    """
    players = [sitter.player for sitter in sitters]
    invited = {n: one for n, one in enumerate(players) if one and row.creator not in (None, one)}
    if not (row.challenge_id or row.tournament_id):
        seated = [player for player in players if player and player not in invited.values()]
        quotas.check_room(row.app, seated, list(invited.values()))
        if row.creator and invited:
            invitations.note_sent(row.creator, list(invited.values()))
        seating.check_players(row, players)
    if isinstance(deal, Setup):
        row.store_setup(deal)
    else:
        drawn = draw_setup(deal, len(sitters), tuple(invited))
        row.store_setup(drawn, excluded_goals=deal.exclude_goals or ())
    with begin_log(row, players) as journal:
        for number, sitter in enumerate(sitters):
            if (sitter.bot or sitter.player) and number not in invited:
                journal.append(by, Entry(EntryType.JOINED, number, bot=sitter.bot))
        if invited:
            journal.notify(EventType.GAME_INVITED, invited)
        if invited and row.rematch_of:
            journal.notify(EventType.REMATCH_OFFERED, invited)
        transaction.on_commit(partial(usage.count, row.app_id, "games"))
        seating.start_if_full(journal)
        if journal.state.table.status is Status.WAITING:
            invite_codes.assign_code(row)
    return journal.replayed


def _check_options(caller: Caller, request: GameInput) -> None:
    check_setup(caller.app, request.setup)
    is_scripted = bool(request.setup and request.setup.is_scripted)
    if request.setup and is_scripted:
        part = "cards" if request.setup.cards else "nomads"
        access.require_app(caller, f"script the {part}", pointer=f"/setup/{part}")
    if request.metadata is not None:
        access.require_app(caller, "set metadata", pointer="/metadata")
    if request.rated:
        access.require_app(caller, "create a rated game", pointer="/rated")
        needs = {
            "needs a clock; set `turn_seconds`": request.turn_seconds is None,
            "starts with humans only": any(seat.bot for seat in request.seats),
            "can't have a scripted deal": is_scripted,
        }
        if need := next((need for need, is_missed in needs.items() if is_missed), None):
            raise Problem(Code.INVALID_REQUEST, f"A rated game {need}.", pointer="/rated")
    if caller.player and all(seat.player != caller.player.external_id for seat in request.seats):
        detail = "A player who creates a game must take one of its seats."
        raise Problem(Code.FORBIDDEN, detail, pointer="/seats")
