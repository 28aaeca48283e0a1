"""Celery beat's scheduler, which keeps time by the system clock."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """After that clock has stepped back, Celery's own sends nothing until it has caught up."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > (now := entry.default_now()):
                entry.last_run_at = now
                self.populate_heap()
        return super().tick(*args, **kwargs)
