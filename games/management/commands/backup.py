import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection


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
        if file.exists():
            raise CommandError(f"Can't create {file}: File exists.")
        try:
            # The file gets its name only once it is whole, so a failure leaves no false backup.
            with tempfile.TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
                partial = Path(folder, "partial").resolve()
                # The copy holds the seeds of running games and the webhooks' secrets.
                partial.touch(mode=0o600)
                with connection.cursor() as cursor:
                    cursor.execute("VACUUM INTO %s", [str(partial)])
                partial.rename(file)
        except OSError as error:
            raise CommandError(f"Can't create {file}: {error.strerror}.") from None
        except DatabaseError as error:
            raise CommandError(f"Can't write {file}: {error}.") from None
        self.stdout.write(f"Wrote {file}.")
