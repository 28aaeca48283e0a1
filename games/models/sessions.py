from django.db import models

from games.common.enums import Scope
from games.models.choices import list_choices
from games.models.credentials import Credential
from games.models.players import Player


class RefreshToken(Credential):
    """One device's session. It buys tokens, and is no bearer token itself."""

    PREFIX = "kd_refresh_"

    player = models.ForeignKey(Player, models.CASCADE, related_name="refresh_tokens")
    expires_at = models.DateTimeField(db_index=True)
    sign_up_digest = models.UUIDField(
        null=True, unique=True, help_text="Of the idempotency key of the sign-up that opened it."
    )

    def __str__(self) -> str:
        return f"refresh token {self.pk}"


class Token(Credential):
    """Acts as one player. Revoking a token deletes it."""

    PREFIX = "kd_player_"
    ACCESS_PREFIX = "kd_access_"

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    scope = models.CharField(max_length=8, choices=list_choices(Scope))
    expires_at = models.DateTimeField(db_index=True)
    # Tokens are always found by their player, so this needs no index. Null outside a session.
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
    name = models.TextField(
        blank=True, default="", db_default="", help_text="Only an access token has one."
    )
    last_used_at = models.DateTimeField(null=True, help_text="Kept for an access token only.")

    def __str__(self) -> str:
        return f"{self.scope} token {self.pk}"

    @property
    def is_access_token(self) -> bool:
        """Whether its player made it for a third party's client."""
        return bool(self.name)
