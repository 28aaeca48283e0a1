from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.models.apps import App
from games.models.fields import CompactJSONField

# A player is restricted until this birthday.
ADULT_AGE = 16


class Player(models.Model):
    app = models.ForeignKey(App, models.PROTECT, related_name="players", db_index=False)
    # Null once the player is erased, which frees the id for a new player.
    external_id = models.CharField("id in the app", max_length=128, null=True)  # noqa: DJ001
    name = models.TextField()
    birth_date = models.DateField(null=True)
    banned_at = models.DateTimeField(null=True)
    banned_until = models.DateTimeField(null=True)
    ban_reason = models.TextField(blank=True, default="", db_default="")
    muted_at = models.DateTimeField(null=True)
    muted_until = models.DateTimeField(null=True)
    mute_reason = models.TextField(blank=True, default="", db_default="")
    renamed_until = models.DateTimeField(null=True, help_text="Until then, their name stays.")
    is_guest = models.BooleanField(default=False)
    avatar = models.CharField(max_length=32, blank=True, default="", db_default="")
    country = models.CharField(max_length=2, blank=True, default="", db_default="")
    expansions = CompactJSONField(null=True, help_text="Those that they own.")
    restricted_by_app = models.BooleanField(default=False, db_default=False)
    friends_only = models.BooleanField(default=False, db_default=False, help_text="Invitations.")
    incognito = models.BooleanField(default=False, db_default=False, help_text="To the public.")
    friend_code = models.CharField(max_length=10, null=True)  # noqa: DJ001
    vacation_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["external_id"], name="players_by_id"),
            models.Index(
                fields=["banned_until"], condition=Q(banned_until__isnull=False), name="bans_due"
            ),
            models.Index(
                fields=["muted_until"], condition=Q(muted_until__isnull=False), name="mutes_due"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["app", "external_id"], name="one_player_per_id"),
            models.UniqueConstraint(fields=["app", "friend_code"], name="one_player_per_code"),
        ]

    def __str__(self) -> str:
        return self.external_id or "(erased)"

    @property
    def is_active(self) -> bool:
        return self.external_id is not None and self.banned_at is None

    @property
    def is_child(self) -> bool:
        born, today = self.birth_date, timezone.now().timetuple()[:3]
        return bool(born and (born.year + ADULT_AGE, born.month, born.day) > today)

    @property
    def is_restricted(self) -> bool:
        return self.restricted_by_app or self.is_child

    @property
    def is_incognito(self) -> bool:
        """The public is shown a restricted player exactly as one who has chosen this."""
        return self.incognito or self.is_restricted

    @staticmethod
    def match_named_in_public(path: str = "") -> Q:
        """The opposite of `is_incognito`, as a condition."""
        today = timezone.now().date()
        last_adult = today.replace(year=today.year - ADULT_AGE)
        is_adult = Q((f"{path}birth_date", None)) | Q((f"{path}birth_date__lte", last_adult))
        return is_adult & Q((f"{path}incognito", False), (f"{path}restricted_by_app", False))

    @property
    def is_name_held(self) -> bool:
        return self.renamed_until is not None and self.renamed_until > timezone.now()

    @property
    def away_until(self) -> datetime | None:
        until = self.vacation_until
        return until if until and until > timezone.now() else None

    def is_muted_beyond(self, end: datetime | None) -> bool:
        return self.muted_at is not None and _outlasts(self.muted_until, end)

    def is_banned_beyond(self, end: datetime | None) -> bool:
        return self.banned_at is not None and _outlasts(self.banned_until, end)


def _outlasts(until: datetime | None, end: datetime | None) -> bool:
    """Compare the ends of two sanctions. A sanction with no end is permanent."""
    return until is None or (end is not None and end < until)


class Sighting(models.Model):
    """When a player last sent a request. It has its own row, so that storing it locks no player."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    at = models.DateTimeField()
