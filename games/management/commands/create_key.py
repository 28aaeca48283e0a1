from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.accounts.apps import issue_key
from games.models import App
from games.runtime.migrating import require_migrated


class Command(BaseCommand):
    help = "Give an app another key, which is the last line of standard output."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("app", help="the app's public id, such as demo")

    def handle(self, *args: Any, app: str, **options: Any) -> None:
        require_migrated()
        found = App.objects.filter(slug=app).first()
        if found is None:
            raise CommandError(f"There is no app with the id {app!r}; the admin lists them.")
        self.stdout.write(issue_key(found)[1])
