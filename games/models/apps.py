from cryptography.hazmat.primitives.asymmetric import ec
from django.db import models

from games.common.enums import Chat, ExpansionAccess, KeyScope
from games.models.choices import list_choices
from games.models.credentials import Credential

_OVERRIDE = "Leave empty for the server's own limit."


def make_vapid_key() -> str:
    """A private key on the curve P-256, in hex."""
    return f"{ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value:064x}"


def list_usual_clocks() -> list[int]:
    """One, five and ten minutes, and one and three days."""
    return [60, 300, 600, 86_400, 259_200]


class App(models.Model):
    """One customer's backend. Nothing crosses from one app to another."""

    slug = models.SlugField("public id", max_length=64, unique=True)
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    allow_guests = models.BooleanField(default=False, help_text="Anyone may sign up as a player.")
    public_api = models.BooleanField(
        "public API",
        default=False,
        db_default=False,
        help_text="Anyone may read what is public, and players may use other clients.",
    )
    requests_per_minute = models.PositiveIntegerField(null=True, blank=True, help_text=_OVERRIDE)
    games_per_player = models.PositiveIntegerField(null=True, blank=True, help_text=_OVERRIDE)
    keep_games_days = models.PositiveIntegerField(
        null=True, blank=True, help_text="Ended games are deleted after this. Empty for never."
    )
    chat = models.CharField(
        max_length=8, choices=list_choices(Chat), default=Chat.OFF.value, db_default=Chat.OFF.value
    )
    prune_guests = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Guests who never played and can no longer sign in are erased.",
    )
    guests_in_rated_games = models.BooleanField(default=False)
    rated_clocks = models.JSONField(default=list_usual_clocks, blank=True)
    expansions = models.JSONField(null=True, blank=True)
    expansion_access = models.CharField(
        max_length=10, choices=list_choices(ExpansionAccess), default=ExpansionAccess.FREE.value
    )
    exclude_goals = models.JSONField(null=True, blank=True)
    vacation_days = models.PositiveSmallIntegerField(default=30, help_text="For a player, a year.")
    vapid_key = models.CharField(max_length=64, default=make_vapid_key, editable=False)
    counted_since = models.DateTimeField(
        null=True,
        editable=False,
        help_text="When its insights begin, if it is older than they are.",
    )

    def __str__(self) -> str:
        return self.slug


class BlockedWord(models.Model):
    app = models.ForeignKey(App, models.CASCADE, related_name="blocked_words", db_index=False)
    word = models.TextField()
    folded = models.TextField(help_text="See `games.common.text.fold`.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["app", "word"], name="each_word_once")]


class Origin(models.Model):
    """A web site whose pages may call the API for an app."""

    app = models.ForeignKey(App, models.CASCADE, related_name="origins")
    origin = models.CharField(max_length=255, help_text="Such as https://play.example.com")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["origin", "app"], name="one_row_per_origin")]


class IdentityProvider(models.Model):
    """An OpenID Connect issuer whose ID tokens, made out to this audience, sign players in."""

    app = models.ForeignKey(App, models.CASCADE, related_name="identity_providers")
    issuer = models.CharField(max_length=255)
    audience = models.CharField(max_length=255)
    trusted_audiences = models.JSONField(
        default=list, blank=True, help_text="The other audiences that its tokens may have."
    )
    jwks_uri = models.CharField(max_length=255, blank=True, help_text="Empty to use discovery.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.issuer} for {self.audience}"


class Usage(models.Model):
    """What an app used on one day in UTC."""

    app = models.ForeignKey(App, models.CASCADE, "usage", db_index=False, db_constraint=False)
    day = models.DateField()
    requests = models.BigIntegerField(default=0)
    games = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["app", "day"], name="one_usage_a_day")]


class ApiKey(Credential):
    PREFIX = "kd_app_"

    app = models.ForeignKey(App, models.CASCADE, related_name="keys")
    last_four = models.CharField(max_length=4, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True)
    name = models.TextField(blank=True, default="", db_default="")
    limited_to = models.JSONField(null=True, help_text="Its scopes, or null for all of them.")
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "app key"

    def __str__(self) -> str:
        return f"{self.PREFIX}…{self.last_four}"

    @property
    def scopes(self) -> list[KeyScope]:
        return [scope for scope in KeyScope if self.limited_to is None or scope in self.limited_to]
