"""Creating a game and filling its seats."""

import secrets
from collections.abc import Sequence

from django.db import transaction

from engine import setup as setups
from engine.chance import SEED_BYTES
from engine.errors import Rule
from engine.names import EntryType, Goal, SeatStatus, Status
from engine.state import Entry
from engine.tables import is_full
from games import access, journal
from games.access import Caller
from games.errors import Code, Problem
from games.idempotency import idempotent
from games.journal import Journal
from games.models import ApiKey, Game
from games.replays import Replayed
from games.shapes.log import Actor
from games.shapes.tables import GameInput, SetupInput, Starter
from games.shapes.webhooks import EventType
from games.usecases import quotas


@idempotent("create_game")
@transaction.atomic
def create_game(caller: Caller, request: GameInput) -> Replayed:
    """An app key seats its players outright; a player takes a seat and invites the others."""
    _check_options(caller, request)
    players = [
        access.find_player(caller.app, seat.player, pointer=f"/seats/{number}/player")
        if seat.player
        else None
        for number, seat in enumerate(request.seats)
    ]
    seated = [p for p in players if p and (caller.is_app or p == caller.player)]
    invited = tuple(n for n, player in enumerate(players) if player and player not in seated)
    quotas.check_room(caller.app, seated, [p for p in players if p and p not in seated])
    row = Game(
        app=caller.app,
        creator=caller.player,
        **request.model_dump(exclude={"seats", "setup"}),
    )
    row.store_setup(_draw_setup(request.setup or SetupInput(), len(players), invited))
    with journal.create(row, players) as game:
        for number, seat in enumerate(request.seats):
            if seat.bot or players[number] in seated:
                game.append(caller.actor, Entry(EntryType.JOINED, number, bot=seat.bot))
        if invited:
            game.notify(EventType.GAME_INVITED, invited)
        _start_if_full(game)
    return game.replayed


@idempotent("join")
def join(caller: Caller, game_id: str) -> Replayed:
    """Accept an invitation or take the first open seat. Joining again changes nothing."""
    # An app may seat its players at any of its tables, private ones too.
    with journal.open_for(caller, game_id, unseen=isinstance(caller.credential, ApiKey)) as game:
        player = access.require_player(caller)
        seat = access.find_seat(caller, game.seats)
        if seat is None or seat.status == SeatStatus.INVITED:
            number = seat.number if seat else _find_open_seat(game)
            game.append(caller.actor, Entry(EntryType.JOINED, number))
            quotas.check_room(caller.app, [player])
            if seat is None:
                game.reseat(number, player)
            _start_if_full(game)
    return game.replayed


def _check_options(caller: Caller, request: GameInput) -> None:
    if request.setup and request.setup.cards:
        access.require_app(caller, "script the cards", pointer="/setup/cards")
    if request.metadata is not None:
        access.require_app(caller, "set metadata", pointer="/metadata")
    if request.rated:
        access.require_app(caller, "create a rated game", pointer="/rated")
        raise Problem(Code.INVALID_REQUEST, "This server keeps no ratings.", pointer="/rated")
    if caller.player and all(seat.player != caller.player.external_id for seat in request.seats):
        detail = "A player who creates a game must take one of its seats."
        raise Problem(Code.FORBIDDEN, detail, pointer="/seats")


def _draw_setup(wish: SetupInput, seats: int, invited: tuple[int, ...]) -> setups.Setup:
    seed = secrets.token_bytes(SEED_BYTES)
    goals: Sequence[Goal]
    if wish.preset:
        sections, goals = setups.FIRST_GAME_SECTIONS, setups.FIRST_GAME_GOALS
    else:
        sections, goals = (
            setups.draw_sections(seed),
            setups.draw_goals(seed, wish.exclude_goals or ()),
        )
    return setups.Setup(
        seats=seats,
        sections=tuple(section.to_section() for section in wish.sections or ()) or sections,
        goals=tuple(wish.goals or goals),
        seed=seed,
        cards=tuple(wish.cards or ()),
        invited=invited,
    )


def _find_open_seat(game: Journal) -> int:
    table = game.state.table
    if table.status is Status.ABORTED:
        raise Problem(Rule.GAME_NOT_ACTIVE, "The game was aborted.", status=table.status)
    for number, seat in enumerate(table.seats):
        if seat.status is SeatStatus.OPEN:
            return number
    raise Problem(Rule.GAME_FULL, "This game has no open seat; join or create another.")


def _start_if_full(game: Journal) -> None:
    if is_full(game.state.table):
        setup = game.state.setup
        drawn = game.game.starter == Starter.RANDOM
        first = setups.draw_first_seat(setup.seed, setup.seats) if drawn else 0
        game.append(Actor.SYSTEM, Entry(EntryType.STARTED, first))
