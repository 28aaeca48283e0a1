"""The base class of every task."""

from functools import partial
from typing import Any

from celery.contrib.django.task import DjangoTask

from games.runtime import broker


class Task(DjangoTask):  # type: ignore[type-arg]
    def apply_async(self, *args: Any, **kwargs: Any) -> Any:
        """Rows hold the work, so a message that can't be sent only delays it until a sweep."""
        return broker.attempt(partial(super().apply_async, *args, **kwargs))
