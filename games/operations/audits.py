"""Replaying a game's log, and comparing what follows from it with what is stored."""

from engine.formats.games import describe_result
from engine.game import replay
from engine.names import Status
from engine.scoring import score_game
from engine.tables import get_bot
from games.models import Game
from games.play import damage, replays


def find_differences(game_pk: int) -> list[str]:
    while True:
        game = Game.objects.get(pk=game_pk)
        differences = _compare(game)
        # Without a lock, a move in between would look like damage.
        if not differences or Game.objects.filter(pk=game_pk, version=game.version).exists():
            return differences


def _compare(game: Game) -> list[str]:
    versions = list(game.log.order_by("version").values_list("version", flat=True))
    if versions != list(range(1, game.version + 1)):
        return [f"The log is not numbered 1 to {game.version}; it has {len(versions)} entries."]
    if found := damage.find_damage(game):
        damage.mark(game, found.version)
        return [f"The log does not replay. {found.reason}"]
    state = replay(game.load_setup(), replays.load_log(game, game.version))
    seats = replays.load_seats(game)
    table, to_move = state.table, state.position.seat
    is_awaited = table.status is Status.ACTIVE and not get_bot(table.seats[to_move])
    is_scored = table.status is Status.FINISHED
    pairs: dict[str, tuple[object, object]] = {
        "status": (game.status, table.status.value),
        "seats": ([seat.status for seat in seats], [seat.status.value for seat in table.seats]),
        "player to move": (game.awaiting_id, seats[to_move].player_id if is_awaited else None),
        "result": (
            game.result,
            describe_result(score_game(state)) if is_scored else None,
        ),
    }
    return [
        f"The stored {name} is {stored}, and the log gives {true}."
        for name, (stored, true) in pairs.items()
        if stored != true
    ]
