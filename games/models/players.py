from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.common.enums import Scope
from games.models.apps import App
from games.models.choices import list_choices
from games.models.credentials import Credential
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
    is_guest = models.BooleanField(default=False)
    avatar = models.CharField(max_length=32, blank=True, default="", db_default="")
    country = models.CharField(max_length=2, blank=True, default="", db_default="")
    expansions = CompactJSONField(null=True, help_text="Those that they own.")
    restricted_by_app = models.BooleanField(default=False, db_default=False)
    friends_only = models.BooleanField(default=False, db_default=False, help_text="Invitations.")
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


class PlayerData(models.Model):
    """A value that a player's client keeps here."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="data", db_index=False)
    key = models.CharField(max_length=64)
    value = CompactJSONField(null=True)
    revision = models.UUIDField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_value_a_key")]


class Identity(models.Model):
    """An account at an identity provider that signs in as a player."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    # Hashed, since some providers use an e-mail address as the subject.
    digest = models.CharField(max_length=64, unique=True, help_text="Of app, issuer and subject.")
    created_at = models.DateTimeField(auto_now_add=True)
    is_anonymous = models.BooleanField(
        null=True, help_text="Null if neither this nor its tenant was noted when it was linked."
    )

    class Meta:
        verbose_name_plural = "identities"

    def __str__(self) -> str:
        return self.issuer


class FormerIdentity(models.Model):
    """An account that was unlinked or erased while its player had a sanction."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="former_identities")
    digest = models.CharField(max_length=64, unique=True, help_text="Keyed with the secret key.")
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "former identities"


class RefreshToken(Credential):
    """One device's session. It buys tokens, and is no bearer token itself."""

    PREFIX = "kd_refresh_"

    player = models.ForeignKey(Player, models.CASCADE, related_name="refresh_tokens")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"refresh token {self.pk}"


class Token(Credential):
    """Acts as one player. Revoking a token deletes it."""

    PREFIX = "kd_player_"

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    scope = models.CharField(max_length=8, choices=list_choices(Scope))
    expires_at = models.DateTimeField(db_index=True)
    # Tokens are always found by their player, so this needs no index. Null if a backend issued it.
    refresh_token = models.ForeignKey(
        RefreshToken,
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    is_from_sign_in = models.BooleanField(
        default=False, help_text="A sign-up, a sign-in or a refresh gave it."
    )
    is_renewable = models.BooleanField(
        default=True, help_text="False once its session's refresh token has been used again."
    )

    def __str__(self) -> str:
        return f"{self.scope} token {self.pk}"
