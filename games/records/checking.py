"""Checking a record against the rules. It needs no database."""

from datetime import datetime

from engine.errors import Refusal
from engine.formats import records
from engine.formats.fields import Field
from engine.formats.records import FORMAT_VERSION, Checked
from engine.names import Status
from games.common.errors import Code, Problem
from games.records.lines import strip_occasion
from games.records.shapes import Record, RecordHeader

YEARS = range(2000, 2200)
_OUT_OF_YEARS = f"A record's times lie between the years {YEARS.start} and {YEARS.stop}."


def read_record(data: object) -> Record:
    if not 1 <= RecordHeader.read(data).format_version <= FORMAT_VERSION:
        detail = f"This release reads records up to format version {FORMAT_VERSION}; upgrade it."
        raise Problem(Code.INVALID_RECORD, detail, pointer="/format_version")
    if isinstance(data, dict) and data.get("status") == Status.ACTIVE:
        detail = "This is the save of a game that has not ended."
        raise Problem(Code.INVALID_RECORD, detail, pointer="/status")
    return Record.read(strip_occasion(data))


def check_record(record: Record, at: str = "") -> Checked:
    """Raises a `Problem` for the first thing that does not hold. `at` points at the record."""
    try:
        checked = records.check_record(Field(record.model_dump(mode="json"), at))
    except Refusal as refusal:
        raise Problem.from_refusal(refusal) from None
    _check_times(record, at)
    return checked


def list_times(record: Record) -> list[datetime]:
    """When the game was created, and then when each entry was made."""
    return [record.created_at, *(entry.at for entry in record.log)]


def _check_times(record: Record, at: str) -> None:
    if record.created_at.year not in YEARS:
        raise Problem(Code.INVALID_RECORD, _OUT_OF_YEARS, pointer=f"{at}/created_at")
    for index, (earlier, entry) in enumerate(zip(list_times(record), record.log, strict=False)):
        version, pointer = index + 1, f"{at}/log/{index}"
        if any(time and time.year not in YEARS for time in (entry.at, entry.deadline)):
            raise Problem(Code.INVALID_RECORD, _OUT_OF_YEARS, pointer=pointer, version=version)
        if entry.at < earlier:
            detail = f"Entry {version} is dated too early."
            raise Problem(Code.INVALID_RECORD, detail, pointer=pointer, version=version)
