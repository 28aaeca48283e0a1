from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.accounts.apps import create_app
from games.common.errors import Problem
from games.runtime.migrating import require_migrated


class Command(BaseCommand):
    help = "Create an app. Its key is the last line of standard output."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        require_migrated()
        try:
            app, key = create_app(name)
        except Problem as problem:
            raise CommandError(f"That name won't do. {problem.faults[0].detail}") from None
        self.stderr.write(f"Created the app {app}. Its key is shown only this once:", str)
        self.stdout.write(key)
