from django.db import models

from games.common.enums import Scope
from games.models.apps import App
from games.models.choices import list_choices
from games.models.credentials import Credential


class Player(models.Model):
    app = models.ForeignKey(App, models.PROTECT, related_name="players", db_index=False)
    # Null once the player is erased, which frees the id for a new player.
    external_id = models.CharField("id in the app", max_length=128, null=True)  # noqa: DJ001
    name = models.TextField()
    birth_date = models.DateField(null=True)
    banned_at = models.DateTimeField(null=True)
    muted_at = models.DateTimeField(null=True)
    is_guest = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["external_id"], name="players_by_id")]
        constraints = [
            models.UniqueConstraint(fields=["app", "external_id"], name="one_player_per_id"),
        ]

    def __str__(self) -> str:
        return self.external_id or "(erased)"

    @property
    def is_active(self) -> bool:
        return self.external_id is not None and self.banned_at is None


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

    def __str__(self) -> str:
        return f"former identity {self.pk}"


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
