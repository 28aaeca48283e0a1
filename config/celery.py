"""The Celery app. Its options are the `CELERY_` settings."""

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("kingdom")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Celery's current app is per thread, and requests are served on other threads.
app.set_default()


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: object) -> None:
    """Celery sets up logging its own way unless this signal has a receiver."""
