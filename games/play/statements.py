"""Locking and reading the games of many moves at once.

Their callers are read first, in another statement, because an idempotency key is stored under a
hash that includes its caller.
"""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple
from uuid import UUID

from games.models import Game, Player, Seat
from games.play.access import load_games
from games.runtime import sql

# A game is locked only for a player who has a seat in it. If it changes between the statement's
# start and the lock, its `xmin` differs. Its seats and keys may then be out of date too, so it is
# left for a later batch. OFFSET 0 makes PostgreSQL look every row up by its index.
_LOCK_AND_READ = f"""
    SELECT move.place, held.id IS NOT NULL,
        (SELECT true FROM games_idempotencykey WHERE digest = move.key),
        (SELECT true FROM games_pause WHERE app_id = game.app_id AND ended_at IS NULL LIMIT 1),
        {sql.list_columns(Seat, "seat")}, {sql.list_columns(Player, "player")},
        {sql.list_columns(Game, "game")}
    FROM json_to_recordset(%s) AS move(place int, game uuid, player bigint, key uuid),
    LATERAL (SELECT *, xmin AS revision FROM games_game WHERE public_id = move.game OFFSET 0) game
    LEFT JOIN LATERAL (
        SELECT id FROM games_game WHERE id = game.id AND xmin = game.revision
        AND (SELECT true FROM games_seat WHERE game_id = game.id AND player_id = move.player)
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS held ON true,
    LATERAL (SELECT * FROM games_seat WHERE game_id = game.id OFFSET 0) AS seat
    LEFT JOIN LATERAL (SELECT * FROM games_player WHERE id = seat.player_id OFFSET 0) player ON true
    ORDER BY move.place, seat.number"""


class Wanted(NamedTuple):
    """What a move needs: its game, whether its player sits there, and its idempotency key."""

    game: UUID
    player: int | None
    key: UUID | None


class Found(NamedTuple):
    game: Game
    seats: list[Seat]
    is_held: bool
    # Only if one of these is true does the move need another query.
    may_be_repeat: bool
    may_be_paused: bool


def lock_and_read(moves: Sequence[Wanted]) -> dict[Wanted, Found]:
    """Each move whose game exists gets rows of its own. This never waits for a lock."""
    if not sql.is_postgresql():
        # The transaction has SQLite's one lock already.
        games = load_games([move.game for move in moves])
        return {
            move: Found(copy(rows[0]), rows[1], True, True, True)
            for move in moves
            if (rows := games.get(move.game))
        }
    found: dict[Wanted, Found] = {}
    given = [{"place": place, **move._asdict()} for place, move in enumerate(moves)]
    for values in sql.select(_LOCK_AND_READ, given):
        move, flags = moves[next(values)], [bool(next(values)) for _ in range(3)]
        seat = sql.take(Seat, values)
        assert seat is not None
        seat.player = sql.take(Player, values)
        if move not in found:
            game = sql.take(Game, values)
            assert game is not None
            found[move] = Found(game, [], *flags)
        found[move].seats.append(seat)
    return found
