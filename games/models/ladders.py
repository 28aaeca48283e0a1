from django.db import models
from django.utils import timezone

from games.common.enums import LadderStatus, Visibility
from games.models.apps import App
from games.models.choices import list_choices
from games.models.due_work import DueWork, index_due


class Ladder(DueWork):
    """One season of a named queue. All seasons of a ladder have the same slug."""

    app = models.ForeignKey(App, models.CASCADE, related_name="ladders", db_index=False)
    slug = models.SlugField(max_length=64, db_index=False)
    season = models.PositiveIntegerField(default=1)
    is_newest = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.TextField()
    seats = models.PositiveSmallIntegerField()
    turn_seconds = models.PositiveIntegerField()
    bank_seconds = models.PositiveIntegerField(null=True)
    expansions = models.JSONField(null=True)
    rated = models.BooleanField()
    running_scores = models.BooleanField(default=False, db_default=False)
    visibility = models.CharField(
        max_length=8,
        choices=list_choices(Visibility),
        default=Visibility.PRIVATE.value,
        db_default=Visibility.PRIVATE.value,
    )
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    repeats_from = models.DateTimeField(
        null=True, help_text="Each season ends a whole number of months after this."
    )
    time_zone = models.CharField(
        max_length=64, default="UTC", db_default="UTC", help_text="Whose months those are."
    )
    status = models.CharField(
        max_length=10, choices=list_choices(LadderStatus), default=LadderStatus.OPEN.value
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["app", "slug", "season"], name="one_row_a_season")
        ]
        indexes = [index_due("ladders_due")]

    def __str__(self) -> str:
        return f"{self.name}, season {self.season}"

    @property
    def status_now(self) -> LadderStatus:
        """The status by the clock, so that a season starts and ends on time without a worker."""
        now = timezone.now()
        if self.status == LadderStatus.OPEN and self.ends_at and self.ends_at <= now:
            return LadderStatus.CLOSING
        if self.status == LadderStatus.OPEN and self.starts_at and now < self.starts_at:
            return LadderStatus.SCHEDULED
        return LadderStatus(self.status)

    def get_visibility(self, app: App) -> Visibility:
        """That of a game which starts now, since its app may have turned its public API off."""
        return Visibility(self.visibility) if app.public_api else Visibility.PRIVATE

    @property
    def has_ended(self) -> bool:
        return self.status_now not in (LadderStatus.SCHEDULED, LadderStatus.OPEN)
