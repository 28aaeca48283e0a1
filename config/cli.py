"""The `kingdom` command."""

import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError


def main() -> None:
    try:
        # Django would hide a bad setting behind "Unknown command".
        settings.INSTALLED_APPS  # noqa: B018
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"kingdom: {error}")
    except OperationalError as error:
        sys.exit(f"kingdom: the database can't be used; check DATABASE_URL. It said: {error}")
