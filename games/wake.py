"""What follows a commit. Messages only hurry work that rows hold, so losing one is safe."""

import logging
from functools import partial

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)


def send_task(name: str, *ids: int) -> None:
    """Send `games.tasks.<name>` once the transaction commits."""
    transaction.on_commit(partial(_publish, name, ids))


def _publish(name: str, ids: tuple[int, ...]) -> None:
    try:
        current_app.send_task(f"games.{name}", ids)
    except Exception as error:
        # The change is committed, so its request must succeed whatever the broker does.
        logger.warning("Could not send %s%s; the sweep will: %r", name, ids, error)
