"""Declaring a background job, once, where it is written.

The sweep, the routing to queues, the recovery from a step of the system clock and the count of
stuck contests all follow from these declarations.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from celery import shared_task
from django.db.models import Model, Q

from games.runtime.due_work import select_due
from games.runtime.tasks import Task

DEFAULT_QUEUE = "games"


class Job(NamedTuple):
    task: Any
    queue: str
    models: tuple[type[Model], ...]
    list_calls: Callable[[], Any]
    leased: Q
    is_contest: bool


JOBS: list[Job] = []


def due_job(
    *models: type[Model],
    queue: str = DEFAULT_QUEUE,
    calls: Callable[[], Any] | None = None,
    leased: Q | None = None,
    is_contest: bool = False,
) -> Callable[[Callable[..., None]], Any]:
    """Make a function a task, which the sweep sends for as long as it has work.

    `models` are those whose `due_at` it goes by. `calls` gives the arguments of each call that is
    needed now, and by default the key of each due row of the first model. If some rows are due at
    a time that somebody has chosen, `leased` matches the others, which may safely be taken early.
    """

    def list_due_rows() -> Any:
        return select_due(models[0]._meta.base_manager.all()).values_list("pk")

    def declare(run: Callable[..., None]) -> Any:
        task = shared_task(base=Task)(run)
        JOBS.append(Job(task, queue, models, calls or list_due_rows, leased or Q(), is_contest))
        return task

    return declare


def find_route(name: str, *arguments: object, **options: object) -> dict[str, str] | None:
    """Celery's router."""
    return next(({"queue": job.queue} for job in JOBS if job.task.name == name), None)
