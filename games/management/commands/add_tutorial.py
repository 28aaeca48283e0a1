from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from games.models import App
from games.runtime.migrating import require_migrated
from games.scenarios.keeping import add_tutorial


class Command(BaseCommand):
    help = "Give an app the scenarios of the tutorial, or put them back as they came."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("app", help="the app's public id, such as demo")

    def handle(self, *args: Any, app: str, **options: Any) -> None:
        require_migrated()
        found = App.objects.filter(slug=app).first()
        if found is None:
            raise CommandError(f"There is no app with the id {app!r}; the admin lists them.")
        add_tutorial(found)
