"""Importing a record."""

from collections.abc import Sequence

from engine.formats.records import Checked
from games.accounts.callers import Caller
from games.models import Game, Player
from games.play.journal import Journal
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.storing import store_new
from games.records.checking import check_record
from games.records.shapes import Record
from games.rulebook.checks import require_opt_in


def import_record(caller: Caller, record: Record) -> shapes.Game:
    """Store an ended game with nobody in its seats. It sends no webhook and counts for no one."""
    stored = change_once(caller, lambda: _store(caller, record), "import_record", record)
    return present_game(stored, caller)


def _store(caller: Caller, record: Record) -> Replayed:
    require_opt_in(caller.app, record.setup.expansions, "/setup/expansions")
    row = Game(app=caller.app, **dict(record.options))
    return store_record(row, record, check_record(record), [None] * len(record.seats))


def store_record(
    row: Game, record: Record, checked: Checked, players: Sequence[Player | None]
) -> Replayed:
    log, state = checked
    row.imported, row.created_at = True, record.created_at
    row.store_setup(state.setup)
    row.result = record.result and record.result.model_dump(mode="json")
    journal = Journal.begin(row, players)
    for entry, listed in zip(log, record.log, strict=True):
        journal.restore(entry, listed.by, listed.at, listed.deadline)
    store_new([journal])
    return journal.replayed
