from django.db import models

FAILURES_UNTIL_STUCK = 5


class DueWork(models.Model):
    """A row that needs a worker at some time. `games.runtime.due_work` hands it to one."""

    due_at = models.DateTimeField(null=True, help_text="From when a worker may take it up.")
    failures = models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work.")

    class Meta:
        abstract = True


def index_due(name: str) -> models.Index:
    """An index of only those rows that have work ahead, which is all that the sweep reads."""
    return models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name=name)
