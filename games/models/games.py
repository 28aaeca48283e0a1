import uuid

from django.db import models
from django.db.models import Q

from engine.names import ENDED, SeatStatus, Status
from engine.setup import Setup
from games.common.enums import NotCounted, OnTimeout, Starter, Visibility
from games.models.apps import App
from games.models.choices import list_choices
from games.models.deals import Deal
from games.models.due_work import DueWork
from games.models.fields import CompactJSONField
from games.models.players import Player
from games.models.references import by_public_id


class Work(models.TextChoices):
    """What a game needs from a worker next."""

    BOT_TURN = "play_bot_turn"
    # The turn of a bot that needs a search process.
    SEARCH = "search"
    SCORING = "score_game"
    CLOCK = "check_clock"


class Game(Deal, DueWork):
    """A set-up and a secret seed. With its log, that is the whole game."""

    # The log points at the small primary key; callers see only this, which can't be guessed.
    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    app = models.ForeignKey(App, models.PROTECT, related_name="games", db_index=False)
    creator = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField()

    starter = models.CharField(max_length=8, choices=list_choices(Starter))
    turn_seconds = models.PositiveIntegerField(null=True)
    bank_seconds = models.PositiveIntegerField(null=True)
    on_timeout = models.CharField(max_length=8, choices=list_choices(OnTimeout))
    visibility = models.CharField(max_length=8, choices=list_choices(Visibility))
    rated = models.BooleanField(default=False)
    running_scores = models.BooleanField(default=False)
    hints = models.BooleanField(default=True, db_default=True)
    metadata = models.JSONField(null=True)
    imported = models.BooleanField(default=False)
    invite_code = models.CharField(max_length=8, null=True)  # noqa: DJ001
    rematch_of = models.UUIDField(null=True)
    first_seat = models.PositiveSmallIntegerField(null=True, help_text="Overrides `starter`.")

    # What made the game, if no caller did.
    matched = models.BooleanField(default=False, db_default=False)
    challenge = models.ForeignKey("Challenge", related_name="games", **by_public_id())
    tournament = models.ForeignKey("Tournament", related_name="games", **by_public_id())
    round = models.SmallIntegerField(null=True)
    ladder = models.CharField(max_length=64, null=True)  # noqa: DJ001
    season = models.PositiveIntegerField(null=True)
    # Its scenario's `slug`, `stars` and `must_win` when it began, and the stars that it `earned`.
    scenario = CompactJSONField(null=True)
    retry_of = models.UUIDField(null=True)

    # These repeat facts from the log, so that queries can use them. Only the journal writes them.
    version = models.PositiveIntegerField(default=0)
    status = models.CharField(
        max_length=8, choices=list_choices(Status), default=Status.WAITING.value
    )
    updated_at = models.DateTimeField()
    open_seats = models.PositiveSmallIntegerField(default=0)
    awaiting = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", db_index=False
    )
    deadline = models.DateTimeField(null=True)
    result = CompactJSONField(null=True)
    not_counted = models.CharField(  # noqa: DJ001
        max_length=16,
        null=True,
        choices=list_choices(NotCounted),
        help_text="Why a rated game changed no rating.",
    )

    # The running clock, from which `games.clocks.deadlines` works out the deadline.
    clock_started_at = models.DateTimeField(null=True)
    extra_seconds = models.PositiveIntegerField(default=0)
    banks = CompactJSONField(null=True, help_text="Each seat's seconds left, before this turn.")
    warned_turn = models.PositiveIntegerField(default=0)

    work = models.CharField(max_length=16, choices=Work, blank=True)
    damaged_version = models.PositiveIntegerField(
        null=True, help_text="The first entry that did not replay when the game was last read."
    )

    listed_at = models.DateTimeField(
        null=True, help_text="Its place in the export of records, which `records.listing` gives."
    )

    class Meta:
        permissions = [("view_secrets", "Can see the seed and hidden cards of a running game")]
        constraints = [
            models.UniqueConstraint(
                fields=["app", "invite_code"],
                condition=Q(invite_code__isnull=False),
                name="one_game_per_code",
            ),
        ]
        indexes = [
            models.Index(fields=["app", "-updated_at"], name="games_by_last_change"),
            models.Index(fields=["app", "status", "-updated_at"], name="games_by_status"),
            models.Index(fields=["app", "-created_at"], name="games_by_creation"),
            models.Index(
                fields=["rematch_of"], condition=Q(rematch_of__isnull=False), name="games_rematches"
            ),
            models.Index(
                fields=["work", "due_at"], condition=Q(due_at__isnull=False), name="games_due"
            ),
            models.Index(
                fields=["app", "-updated_at"],
                condition=Q(open_seats__gt=0),
                name="games_with_open_seats",
            ),
            models.Index(
                fields=["app", "-updated_at"], condition=Q(visibility="public"), name="games_public"
            ),
            models.Index(
                fields=["id"], condition=Q(damaged_version__isnull=False), name="games_damaged"
            ),
            models.Index(
                fields=["challenge"], condition=Q(challenge__isnull=False), name="games_attempts"
            ),
            models.Index(
                fields=["tournament"],
                condition=Q(tournament__isnull=False),
                name="games_in_tournaments",
            ),
            models.Index(
                fields=["app", "ladder", "season", "status"],
                condition=Q(ladder__isnull=False),
                name="games_in_ladders",
            ),
            models.Index(
                fields=["app", "updated_at", "id"],
                condition=Q(listed_at=None, status__in=sorted(map(str, ENDED))),
                name="games_to_list",
            ),
            models.Index(
                fields=["app", "listed_at"],
                condition=Q(listed_at__isnull=False),
                name="games_listed",
            ),
        ]

    def __str__(self) -> str:
        return str(self.public_id)

    @property
    def is_sealed(self) -> bool:
        """Whether others may still play its deal. A challenge's games turn public as it closes."""
        return self.challenge_id is not None and self.visibility == Visibility.PRIVATE

    @property
    def allows_vacations(self) -> bool:
        return (self.turn_seconds or 0) >= 24 * 60 * 60 and not self.tournament_id

    def load_setup(self) -> Setup:
        timeouts = OnTimeout(self.on_timeout).timeouts_to_forfeit
        return super().load_setup()._replace(timeouts_to_forfeit=timeouts)


class Seat(models.Model):
    """Who has a seat. The log knows seats only by number, so erasing a player leaves it whole."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="seats", db_index=False
    )
    since_version = models.PositiveIntegerField(
        default=0, help_text="Earlier versions of the game don't show this player."
    )
    seen_version = models.PositiveIntegerField(default=0)
    status = models.CharField(max_length=10, choices=list_choices(SeatStatus))
    rating_change = models.SmallIntegerField(null=True)

    class Meta:
        ordering = ["game_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_seat_per_number"),
            models.UniqueConstraint(fields=["player", "game"], name="one_seat_per_player"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number}"
