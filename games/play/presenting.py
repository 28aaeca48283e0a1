"""The one way to look at a game: the engine's description of it, and what only its rows know."""

from collections.abc import Iterable
from typing import Any, TypeVar

from django.conf import settings

from engine.formats.games import describe_game, describe_result
from engine.names import ENDED, SeatStatus, Status
from engine.scoring import score_so_far
from engine.tables import get_bot
from engine.view import View, look
from games import models
from games.accounts.callers import Caller
from games.accounts.sight import Reader, present_player
from games.common.enums import NotCounted, Scope
from games.play.access import find_seat
from games.play.replays import Replayed, find_creator
from games.play.shapes import games as shapes

Shape = TypeVar("Shape", shapes.Game, shapes.GameSummary)


def present_game(replayed: Replayed, caller: Caller) -> shapes.Game:
    return present_games([replayed], caller, shapes.Game)[0]


def present_summary(replayed: Replayed, caller: Caller) -> shapes.GameSummary:
    return present_games([replayed], caller, shapes.GameSummary)[0]


def present_games(games: Iterable[Replayed], caller: Caller, shape: type[Shape]) -> list[Shape]:
    reader = Reader.of(caller)
    return [shape.model_validate(_describe(replayed, caller, reader)) for replayed in games]


def to_snapshot(game: shapes.Game) -> shapes.GameSnapshot:
    seats = [shapes.SeatSnapshot(**dict(seat)) for seat in game.seats]
    return shapes.GameSnapshot.model_validate(dict(game) | {"game_id": game.id, "seats": seats})


def _describe(replayed: Replayed, caller: Caller, reader: Reader) -> dict[str, Any]:
    row, state, seat = replayed.game, replayed.state, find_seat(caller, replayed.seats)
    number = seat.number if seat and seat.since_version <= state.version else None
    view = look(state, number, undo_limit=settings.KINGDOM_MAX_UNDOS)
    game = describe_game(view, state.setup, with_script=_shows_script(row, reader))
    if caller.scope is not Scope.PLAY or get_bot(view.table.seats[view.position.seat]):
        game["legal"] = []
    if row.is_sealed:
        game["deck"]["seed"] = None
    if game["turn"]:
        game["turn"]["deadline"] = replayed.deadline
    for described, seat_row in zip(game["seats"], replayed.seats, strict=True):
        described |= _list_seat_facts(row, seat_row, view, reader)
    return game | _list_facts(replayed, reader, view)


def _shows_script(row: models.Game, reader: Reader) -> bool:
    if row.challenge_id:
        return not row.is_sealed
    return reader.is_app and (reader.sees_secrets or row.status in ENDED)


def _list_facts(replayed: Replayed, reader: Reader, view: View) -> dict[str, Any]:
    row, status, rematch = replayed.game, view.table.status, replayed.rematch
    creator = find_creator(row, replayed.seats) if row.creator_id else None
    shows_code = reader.sees_secrets and (reader.is_app or view.seat is not None)
    seen = None if view.seat is None else replayed.seats[view.seat].seen_version
    is_running = row.running_scores and status in (Status.ACTIVE, Status.SCORING)
    so_far = score_so_far(view.position, view.goals, view.table.leavers) if is_running else None
    not_counted = _explain_rating(row, status)
    return {
        "id": str(row.public_id),
        "created_at": row.created_at,
        "updated_at": replayed.updated_at,
        "seen_version": seen and min(seen, view.version),
        "invite_code": row.invite_code if status is Status.WAITING and shows_code else None,
        "rematch_of": row.rematch_of and str(row.rematch_of),
        "rematch": rematch and {"game": str(rematch.public_id), "status": rematch.status},
        "creator": present_player(creator, to=reader) if row.creator_id else None,
        "imported": row.imported,
        "starter": row.starter,
        "turn_seconds": row.turn_seconds,
        "bank_seconds": row.bank_seconds,
        "on_timeout": row.on_timeout,
        "visibility": row.visibility,
        "rated": row.rated,
        "counted": not_counted is None if status in ENDED else None,
        "not_counted_reason": not_counted,
        "hints": row.hints and not row.rated,
        "challenge": row.challenge_id and str(row.challenge_id),
        "tournament": row.tournament_id and str(row.tournament_id),
        "round": row.round,
        "ladder": row.ladder,
        "season": row.season,
        "scenario": row.scenario and row.scenario["slug"],
        "stars": row.scenario and row.scenario.get("earned") if status is Status.FINISHED else None,
        "retry_of": row.retry_of and str(row.retry_of),
        "running_scores": row.running_scores,
        "metadata": row.metadata if reader.is_app else None,
        "running_result": so_far and describe_result(so_far),
        "result": row.result if status is Status.FINISHED else None,
    }


def _explain_rating(row: models.Game, status: Status) -> str | None:
    if status not in ENDED:
        return None
    if not row.rated or row.imported:
        return NotCounted.UNRATED
    return NotCounted.ABORTED if status is Status.ABORTED else row.not_counted


def _list_seat_facts(
    game: models.Game, row: models.Seat, view: View, reader: Reader
) -> dict[str, Any]:
    seat = view.table.seats[row.number]
    # At an earlier version, the seat may have had a player who has left since.
    sitter = row.player if row.since_version <= view.version else None
    # A bot that took over from a player leaves them their seat, even in an imported game.
    is_bots_own = seat.bot and sitter is None and row.number not in view.table.leavers
    is_human = seat.status is not SeatStatus.OPEN and not is_bots_own
    is_now = view.version >= game.version
    is_away = sitter and is_now and game.allows_vacations and view.table.status not in ENDED
    return {
        "bank_seconds": int(game.banks[row.number]) if game.banks and is_now else None,
        "vacation_until": sitter.away_until if sitter and is_away else None,
        "id": f"{game.public_id}:{row.number}",
        "player": present_player(sitter, to=reader) if is_human else None,
        "rating_change": row.rating_change if view.table.status is Status.FINISHED else None,
    }
