from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from games.models.apps import App
from games.models.due_work import index_due
from games.models.fields import CompactJSONField
from games.models.players import Player

# A worker then finds many rows to add up at once, and not one in every sweep.
GATHER_FOR = timedelta(seconds=10)


def find_time_to_count() -> datetime:
    return timezone.now() + GATHER_FOR


class Total(models.Model):
    """All that has been counted for one day or one scenario. It names no player and no game."""

    app = models.ForeignKey(App, models.CASCADE, related_name="totals", db_index=False)
    subject = models.CharField(max_length=80, help_text="2030-12-31, or scenario:<slug>.")
    counts = CompactJSONField(default=dict)
    histograms = CompactJSONField(default=dict, help_text="How often each value was measured.")
    # A histogram grows with the games of its day, so readers take only these.
    percentiles = CompactJSONField(default=dict, help_text="The 50th and 90th of each histogram.")

    class Meta:
        verbose_name = verbose_name_plural = "insights"
        constraints = [models.UniqueConstraint(fields=["app", "subject"], name="one_total_each")]


class Increment(models.Model):
    """What a worker has yet to add to a `Total`. It is stored together with what it counts."""

    # With a constraint, every game of an app would take a lock on that one row.
    app = models.ForeignKey(
        App, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    subject = models.CharField(max_length=80)
    counts = CompactJSONField(default=dict)
    measures = CompactJSONField(default=dict, help_text="A value for each of some histograms.")
    due_at = models.DateTimeField(default=find_time_to_count, db_index=True)


class Visit(models.Model):
    """That a player sent a request on a day. It keeps them from being counted twice for it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="visits", db_index=False)
    day = models.DateField(db_index=True)
    due_at = models.DateTimeField(null=True, default=find_time_to_count)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "day"], name="one_visit_a_day")]
        indexes = [index_due("visits_due")]


class Milestone(models.Model):
    """A point in a scenario that a player has reached, and is not counted for again."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="milestones", db_index=False)
    slug = models.CharField(max_length=64)
    reached = models.CharField(max_length=16)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "slug", "reached"], name="each_milestone_once"
            )
        ]
