from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from games.operators import second_factor
from games.runtime.migrating import require_migrated


class Command(BaseCommand):
    help = "Remove an operator's second factor, and print the enrolment code for a new one."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        require_migrated()
        user = User.objects.filter(username=username).first()
        if user is None:
            raise CommandError(f"There is no operator called {username!r}.")
        code = second_factor.reset(user)
        self.stdout.write(f"{username} has no second factor now.")
        self.stdout.write(second_factor.describe_code(user, code))
