"""A scheduler for Celery beat that goes on sending after the system clock has stepped back."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """Celery's own scheduler would send nothing until the clock had caught up again."""

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        for entry in self.schedule.values():
            if entry.last_run_at and entry.last_run_at > (now := entry.default_now()):
                entry.last_run_at = now
                self.populate_heap()
        return super().tick(*args, **kwargs)
