from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from api.http.parsing import read_json
from games.common.errors import Problem
from games.records.checking import check_record, read_record

MAX_FILE_BYTES = 16 * 1024 * 1024


class Command(BaseCommand):
    help = "Check a record's deal, moves and gold. Exits with 1 if anything does not hold."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--commitment", metavar="HEX", help="the one that you saw before the game"
        )

    def handle(self, *args: Any, file: Path, commitment: str | None, **options: Any) -> None:
        try:
            record = read_record(read_json(_read(file)))
            check_record(record)
        except Problem as problem:
            faults = _describe_faults(problem)
            raise CommandError(f"{file} is not a true record.\n{faults}") from None
        if commitment is not None and commitment.strip().lower() != record.commitment:
            raise CommandError(f"{file} has another commitment than yours: {record.commitment}.")
        source = "the record's own" if commitment is None else "your"
        lines = [
            f"The seed matches {source} commitment, and deals the {len(record.cards)} cards.",
            f"All {len(record.log)} log entries keep the rules.",
        ]
        if record.setup.seed:
            lines.append("The seed was chosen and not drawn, so the deal was no secret.")
        if scripted := len(record.setup.cards):
            lines.append(
                f"The app scripted the first {scripted} cards; the seed does not cover those."
            )
        if record.nomads:
            fixed = len(record.setup.nomads or ())
            lines.append(f"The seed deals {len(record.nomads) - fixed} nomad tiles, as listed.")
            if fixed:
                lines.append(f"The app fixed {fixed} more; the seed does not cover those.")
        for seat in record.result.seats if record.result else ():
            lines.append(f"Seat {seat.seat} has {seat.gold} gold and rank {seat.rank}, as listed.")
        self.stdout.write("\n".join(lines))


def _describe_faults(problem: Problem) -> str:
    """One line for each fault. A problem's own detail describes only the first of them."""
    lines = [problem.detail]
    if len(problem.faults) > 1:
        lines = [f"{pointer}: {detail}" for pointer, detail in problem.faults]
    # A fault can quote the file, so escape control characters that a terminal would obey.
    return "\n".join(line.encode("unicode_escape").decode() for line in lines)


def _read(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Can't read {file}: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise CommandError(f"{file} is larger than any record.")
    return content
