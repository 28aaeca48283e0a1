from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection


class Command(BaseCommand):
    help = "Copy the embedded database to a new file. It is safe while the server runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError(
                "This is for the embedded database. Back PostgreSQL up with pg_dump."
            )
        if not connection.introspection.table_names():
            raise CommandError(
                f"{connection.settings_dict['NAME']} is empty; check KINGDOM_DATA_DIR."
            )
        try:
            # The copy holds the seeds of running games and the webhooks' secrets.
            file.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise CommandError(f"Can't create {file}: {error.strerror}.") from None
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(file.resolve())])
        self.stdout.write(f"Wrote {file}.")
