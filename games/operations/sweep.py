"""Sending a task for all work that is due, whatever became of its first message."""

from celery import shared_task
from django.conf import settings

from games.challenges.running import follow_bots_version
from games.events.sequencing import sequence_all
from games.runtime import broker
from games.runtime.jobs import DEFAULT_QUEUE, JOBS
from games.runtime.tasks import Task

BATCH = 500
MAX_BACKLOG = 100


@shared_task(base=Task)
def sweep() -> None:
    follow_bots_version()
    sequence_all()
    for job in JOBS:
        calls = list(job.list_calls()[:BATCH])
        if calls and not _is_backed_up(job.queue):
            for arguments in calls:
                job.task.delay(*arguments)


def _is_backed_up(queue: str) -> bool:
    """Whether a queue is so long that it must hold the same messages already.

    The default queue needs no check. The sweep itself comes through that queue, so workers have
    taken every message that was sent to it earlier.
    """
    if queue == DEFAULT_QUEUE or not settings.REDIS_URL:
        return False
    waiting = broker.attempt(lambda: broker.get_redis().llen(settings.KINGDOM_REDIS_PREFIX + queue))
    return isinstance(waiting, int) and waiting >= MAX_BACKLOG
