import time
from datetime import timedelta
from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config.postgresql.base import DatabaseWrapper
from config.supervision import HEARTBEAT_SECONDS
from games.runtime.database import name_failure
from games.runtime.migrating import is_migrated

LOCK_SECONDS = 10
# A role that has had no heartbeat for this long has stopped.
SILENCE_SECONDS = HEARTBEAT_SECONDS + 2
_LOCK_HOLDERS = """
    SELECT DISTINCT pid, application_name, usename FROM pg_stat_activity JOIN pg_locks USING (pid)
    WHERE datname = current_database() AND locktype = 'relation' AND pid <> pg_backend_pid()"""


class Command(migrate.Command):
    help = "Bring the database up to date. Stop every role first."

    def handle(self, *args: Any, **options: Any) -> None:
        if not (options["plan"] or options["check_unapplied"] or is_migrated()):
            _require_roles_stopped()
        if connection.vendor == "postgresql":
            DatabaseWrapper.timeouts = {"lock_timeout": LOCK_SECONDS}
            # The next connection has that time-out.
            connection.close()
        try:
            super().handle(*args, **options)
        except OperationalError as error:
            if connection.vendor != "postgresql" or name_failure(error) != "locked":
                raise
            raise CommandError(
                f"Gave up after waiting {LOCK_SECONDS} seconds for a lock that is held by "
                f"{_name_lock_holders()}. Run this again once that has ended."
            ) from None


def _require_roles_stopped() -> None:
    """Wait briefly for running roles to stop. They would fail once their tables had changed."""
    lately = timezone.now() - timedelta(seconds=SILENCE_SECONDS)
    beats = _read_heartbeats()
    running = [role for role, at in beats.items() if at > lately]
    for _ in range(2):
        if running:
            time.sleep(SILENCE_SECONDS)
            before, beats = beats, _read_heartbeats()
            running = [role for role, at in beats.items() if at != before.get(role)]
    if running:
        roles = ", ".join(sorted(running))
        raise CommandError(f"These roles are still running: {roles}. Stop them, and then migrate.")


def _read_heartbeats() -> dict[str, Any]:
    """Each role's last heartbeat.

    A pending migration may rename the table, so this uses the model as the database has it now.
    """
    loader = MigrationLoader(connection)
    applied = [key for key in loader.applied_migrations if key in loader.disk_migrations]
    for model in loader.project_state(applied).apps.get_models():
        if model._meta.pk.name == "role":
            return dict(model._meta.base_manager.values_list("role", "at"))
    return {}


def _name_lock_holders() -> str:
    with connection.cursor() as cursor:
        cursor.execute(_LOCK_HOLDERS)
        names = [f"{app or 'a client'} (process {pid}, user {user})" for pid, app, user in cursor]
    return " or ".join(names) or "a session that has just ended"
