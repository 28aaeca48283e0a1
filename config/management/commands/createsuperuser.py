from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.contrib.auth.models import User
from django.db.models.signals import post_save

from games.operators import second_factor


class Command(createsuperuser.Command):
    help = "Create an operator who may do everything, and print their enrolment code."

    def handle(self, *args: Any, **options: Any) -> None:
        made: list[User] = []

        def note(instance: User, **details: Any) -> None:
            made.append(instance)

        # Django's command does not give back the user whom it makes.
        post_save.connect(note, sender=User)
        try:
            super().handle(*args, **options)
        finally:
            post_save.disconnect(note, sender=User)
        self.stdout.write(second_factor.describe_code(made[0], second_factor.reset(made[0])))
