"""Exporting a record."""

from engine.errors import Rule
from engine.formats.records import describe_record
from engine.names import ENDED
from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.models import Game
from games.play import replays
from games.play.access import find_game, require_unsealed
from games.play.log import read_entries
from games.play.presenting import present_game
from games.play.replays import Replayed
from games.play.shapes.options import Options
from games.records.shapes import Record


def export_record(caller: Caller, game_id: str) -> Record:
    row, seats = find_game(caller, game_id)
    require_unsealed(row, "A record")
    if row.status not in ENDED:
        detail = f"A game has a record once it has ended, and this one is {row.status}."
        raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=row.status)
    if not may_export(caller, row):
        detail = "Only an app key alone, without X-Player, may export a game with scripted cards."
        raise Problem(Code.FORBIDDEN, detail)
    return present_record(replays.load(row, seats), caller)


def may_export(caller: Caller, row: Game) -> bool:
    """A record lists the whole script, which is the app's secret unless players know it anyway.

    They know that of a closed challenge, and of a scenario, a retry or an upload, which are the
    only games with a script that a player creates.
    """
    return caller.is_app or not row.setup["cards"] or bool(row.challenge_id or row.creator_id)


def present_record(replayed: Replayed, caller: Caller) -> Record:
    """For an ended game that the caller may export."""
    row, setup = replayed.game, replayed.state.setup
    unrecorded = {"seats": {"__all__": {"player": {"avatar", "country"}}}}
    game = present_game(replayed, caller).model_dump(exclude=unrecorded)
    return Record.model_validate(
        describe_record(replayed.state, replays.load_log(row, row.version))
        | {
            "id": game["id"],
            "created_at": game["created_at"],
            "options": {name: game[name] for name in Options.model_fields},
            "seats": [
                {"player": seat["player"], "invited": seat["seat"] in setup.invited}
                for seat in game["seats"]
            ],
            "log": [entry.model_dump() for entry in read_entries(row, 0, row.version)],
            "result": game["result"],
        }
    )
