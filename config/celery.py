"""The Celery app. Its options are the `CELERY_` settings."""

import os

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Django's checks load both APIs, which a worker has no use for. `kingdom migrate` runs them.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("kingdom")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Celery's current app is per thread, and requests are served on other threads.
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: object) -> None:
    """Celery sets up logging its own way unless this signal has a receiver."""


@signals.task_prerun.connect
def check_database_connection(**kwargs: object) -> None:
    """What Django does before each request: drop the thread's connection if it has gone bad."""
    close_old_connections()
