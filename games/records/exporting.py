"""Exporting a record."""

from engine.errors import Rule
from engine.formats.records import describe_record
from engine.names import ENDED
from games.accounts import access
from games.accounts.callers import Caller
from games.common.errors import Problem
from games.play import replays
from games.play.access import find_game, require_unsealed
from games.play.log import read_entries
from games.play.presenting import present_game
from games.play.shapes.options import Options
from games.records.shapes import Record


def export_record(caller: Caller, game_id: str) -> Record:
    row, seats = find_game(caller, game_id)
    require_unsealed(row, "A record")
    if row.status not in ENDED:
        detail = f"A game has a record once it has ended, and this one is {row.status}."
        raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=row.status)
    replayed = replays.load(row, seats)
    setup = replayed.state.setup
    # A player's own game has a script only if it is a scenario's, a retry or an upload.
    if setup.cards and not (row.challenge_id or row.creator_id):
        access.require_app(caller, "export a scripted game")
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
