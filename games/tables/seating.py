"""Filling the seats of a waiting game, and starting it."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from engine.errors import Rule
from engine.names import EntryType, SeatStatus, Status
from engine.setup import draw_first_seat
from engine.state import Entry
from engine.tables import is_full
from games.accounts.access import require_player
from games.accounts.callers import Caller
from games.accounts.ownership import require_owned
from games.common.enums import Actor, EventType, Starter
from games.common.errors import Code, Problem
from games.models import ApiKey, Game, Player
from games.play import replays
from games.play.access import find_seat, is_creator, load_game
from games.play.journal import Journal
from games.play.locking import change_game, lock_visible_game
from games.play.presenting import present_game, present_summary
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.ratings.earning import may_be_rated, require_ratable
from games.tables import invitations, invite_codes, quotas
from games.tables.shapes import BotsInput, Invite

# Every request replays the log, so nobody may grow one without end by joining and leaving.
MAX_WAITING_ENTRIES = 200


def join(caller: Caller, game_id: str) -> shapes.Game:
    """Accept an invitation or take the first open seat. Joining again changes nothing."""
    # An app may seat its players at any of its tables, private ones too.
    invited = isinstance(caller.credential, ApiKey)
    run = partial(sit_down, caller, game_id, invited=invited)
    return present_game(change_once(caller, run, "join", game_id), caller)


def join_by_code(caller: Caller, code: str) -> shapes.Game:
    def run() -> Replayed:
        return sit_down(caller, invite_codes.find_game_id(caller, code), invited=True)

    return present_game(change_once(caller, run, "join_by_code", code), caller)


def preview_invite(caller: Caller, code: str) -> Invite:
    row, seats = load_game(UUID(invite_codes.find_game_id(caller, code)))
    if row.status != Status.WAITING:
        detail = f"This table is no longer waiting for players; it is {row.status}."
        raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=row.status)
    if caller.player:
        invitations.require_no_block(caller.player, [seat.player_id for seat in seats])
    game = present_summary(replays.load(row, seats), caller)
    facts = {"game": game.id, "host": game.creator, "expansions": game.setup.expansions or []}
    return Invite.model_validate(dict(game) | facts)


def add_bots(caller: Caller, game_id: str, request: BotsInput) -> shapes.Game:
    """Put a bot in one open seat, or in all of them."""

    def change(journal: Journal) -> None:
        if not (caller.is_app or is_creator(caller, journal.game)):
            raise Problem(Code.FORBIDDEN, "Only the app or the game's creator may add bots.")
        if journal.game.rated:
            raise Problem(Code.FORBIDDEN, "A rated game starts with humans only.")
        numbers = _list_open_seats(journal)
        if request.seat is not None and request.seat not in numbers:
            detail = f"Seat {request.seat} is not open; the open seats are {numbers}."
            raise Problem(Rule.GAME_FULL, detail, pointer="/seat", open_seats=numbers)
        for number in numbers if request.seat is None else [request.seat]:
            journal.append(caller.actor, Entry(EntryType.JOINED, number, bot=request.bot))
        start_if_full(journal)

    return present_game(change_game(caller, game_id, change, "add_bots", request), caller)


def sit_down(caller: Caller, game_id: str, *, invited: bool) -> Replayed:
    with lock_visible_game(caller, game_id, invited=invited) as journal:
        player = require_player(caller)
        seat = find_seat(caller, journal.seats)
        if seat is None or seat.status == SeatStatus.INVITED:
            number = seat.number if seat else _list_open_seats(journal)[0]
            if journal.game.version >= MAX_WAITING_ENTRIES:
                detail = "Too many players have come and gone at this table; create another."
                raise Problem(
                    Code.QUOTA_REACHED, detail, quota="log entries", limit=MAX_WAITING_ENTRIES
                )
            journal.append(caller.actor, Entry(EntryType.JOINED, number))
            quotas.check_room(caller.app, [player])
            check_players(journal.game, [player])
            require_owned(caller.app, journal.state.setup.expansions, guests=[player])
            seated = [s.player_id for s in journal.seats if s.status == SeatStatus.SEATED]
            invitations.require_no_block(player, seated)
            if seat is None:
                journal.reseat(number, player)
            else:
                invitations.note_answer(journal.game.creator_id, player, accepted=True)
            journal.notify_others(EventType.PLAYER_JOINED, journal.seats[number])
            start_if_full(journal)
        return journal.replayed


def start_if_full(journal: Journal) -> None:
    if is_full(journal.state.table):
        game, players = journal.game, [seat.player for seat in journal.seats if seat.player]
        # The app may have stopped rating guests since one of them sat down.
        game.rated = game.rated and all(may_be_rated(game.app, player) for player in players)
        journal.append(Actor.SYSTEM, Entry(EntryType.STARTED, _choose_first_seat(journal)))


def check_players(game: Game, players: Sequence[Player | None]) -> None:
    """Refuse players whom the game's options rule out."""
    _check_birth_dates(game, players)
    for player in filter(None, players if game.rated else ()):
        require_ratable(game.app, player)


def _check_birth_dates(game: Game, players: Sequence[Player | None]) -> None:
    if game.starter != Starter.OLDEST or game.first_seat is not None:
        return
    for player in players:
        if player and player.birth_date is None:
            detail = (
                f"The oldest player starts, but {player} has no `birth_date`; the app must set one."
            )
            raise Problem(
                Code.INVALID_REQUEST, detail, pointer="/starter", player=player.external_id
            )


def _choose_first_seat(journal: Journal) -> int:
    row, setup = journal.game, journal.state.setup
    if row.first_seat is not None:
        return row.first_seat
    if row.starter == Starter.RANDOM:
        return draw_first_seat(setup.seed, setup.seats)
    if row.starter == Starter.OLDEST:
        _check_birth_dates(row, [seat.player for seat in journal.seats])
        births = [(seat.player.birth_date, seat.number) for seat in journal.seats if seat.player]
        return min(births)[1] if births else 0
    return 0


def _list_open_seats(journal: Journal) -> list[int]:
    table = journal.state.table
    if table.status is Status.ABORTED:
        raise Problem(Rule.GAME_NOT_ACTIVE, "The game was aborted.", status=table.status)
    numbers = [number for number, seat in enumerate(table.seats) if seat.status is SeatStatus.OPEN]
    if not numbers:
        raise Problem(Rule.GAME_FULL, "This game has no open seat; join or create another.")
    return numbers
