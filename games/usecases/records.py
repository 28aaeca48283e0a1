"""Importing a record."""

from games import access, journal
from games.access import Caller
from games.idempotency import idempotent
from games.models import Game
from games.records import check_record
from games.replays import Replayed
from games.shapes.records import Record


@idempotent("import_record")
def import_record(caller: Caller, record: Record) -> Replayed:
    """Store an ended game with nobody in its seats. It sends no webhook and counts for no one."""
    access.require_app(caller, "import records")
    log, state = check_record(record)
    row = Game(app=caller.app, imported=True, created_at=record.created_at, **dict(record.options))
    row.store_setup(state.setup)
    row.result = record.result and record.result.model_dump(mode="json")
    with journal.create(row, [None] * len(record.seats)) as game:
        for entry, listed in zip(log, record.log, strict=True):
            game.restore(entry, listed.by, listed.at, listed.deadline)
    return game.replayed
