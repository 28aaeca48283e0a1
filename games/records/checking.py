"""Checking a record against the rules. It needs no database."""

from itertools import pairwise

from engine.errors import Refusal
from engine.formats import records
from engine.formats.fields import Field
from engine.formats.records import FORMAT_VERSION, Checked
from games.common.errors import Code, Problem
from games.records.shapes import Record, RecordHeader


def read_record(data: object) -> Record:
    if not 1 <= RecordHeader.read(data).format_version <= FORMAT_VERSION:
        detail = f"This release reads records up to format version {FORMAT_VERSION}; upgrade it."
        raise Problem(Code.INVALID_RECORD, detail, pointer="/format_version")
    return Record.read(data)


def check_record(record: Record, at: str = "") -> Checked:
    """Raises a `Problem` for the first thing that does not hold. `at` points at the record."""
    try:
        checked = records.check_record(Field(record.model_dump(mode="json"), at))
    except Refusal as refusal:
        raise Problem.from_refusal(refusal) from None
    times = [record.created_at, *(entry.at for entry in record.log)]
    for version, (earlier, later) in enumerate(pairwise(times), start=1):
        if later < earlier:
            detail, pointer = f"Entry {version} is dated too early.", f"{at}/log/{version - 1}"
            raise Problem(Code.INVALID_RECORD, detail, pointer=pointer, version=version)
    return checked
