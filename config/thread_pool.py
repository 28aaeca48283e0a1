"""The pool of the worker inside `kingdom serve`."""

from typing import Any

from celery.concurrency.thread import TaskPool


class StoppablePool(TaskPool):
    """It can be stopped while its worker, on another thread, goes on handing it tasks."""

    _is_stopped = False

    def on_stop(self) -> None:
        self._is_stopped = True
        super().on_stop()

    def on_apply(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().on_apply(*args, **kwargs)
        except RuntimeError:
            if not self._is_stopped:
                raise
            # The task's work is still due in its row, where the next start finds it.
            return None
