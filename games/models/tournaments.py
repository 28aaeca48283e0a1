import uuid

from django.db import models
from django.db.models import Q

from games.common.enums import TournamentStatus
from games.models.apps import App
from games.models.choices import list_choices
from games.models.due_work import DueWork, index_due
from games.models.fields import CompactJSONField
from games.models.games import Game
from games.models.players import Player
from games.models.references import by_public_id


class Tournament(DueWork):
    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    app = models.ForeignKey(App, models.CASCADE, related_name="tournaments")
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.TextField()
    seats = models.PositiveSmallIntegerField()
    rounds = models.PositiveSmallIntegerField()
    turn_seconds = models.PositiveIntegerField()
    bank_seconds = models.PositiveIntegerField(null=True)
    starts_at = models.DateTimeField(null=True)
    max_players = models.PositiveIntegerField()
    rated = models.BooleanField()
    running_scores = models.BooleanField(default=False, db_default=False)
    setup = models.JSONField(null=True, help_text="As it was asked for.")

    status = models.CharField(
        max_length=10,
        choices=list_choices(TournamentStatus),
        default=TournamentStatus.WAITING.value,
    )
    round = models.PositiveSmallIntegerField(default=0)
    round_setup = models.JSONField(null=True, help_text="What this round's tables share.")

    class Meta:
        indexes = [index_due("tournaments_due")]

    def __str__(self) -> str:
        return self.name


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.CASCADE, related_name="entries", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn_at = models.DateTimeField(null=True)
    disqualified = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "tournament"], name="one_entry")]


class Pairing(models.Model):
    """An entrant's place in one round. It gets a game, unless it is a bye, and then points."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairings")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="pairings", db_index=False)
    round = models.PositiveSmallIntegerField()
    table = models.PositiveSmallIntegerField()
    seat = models.PositiveSmallIntegerField()
    game = models.ForeignKey(Game, related_name="+", **by_public_id())
    points = models.PositiveSmallIntegerField(null=True)
    gold = models.IntegerField(default=0)
    is_walkover = models.BooleanField(
        default=False, help_text="A bye, or a win because every opponent left."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entrant", "round"], name="paired_once")]
        indexes = [
            models.Index(
                fields=["tournament", "table"], condition=Q(points=None), name="pairings_unsettled"
            )
        ]


class Ranking(DueWork):
    """A tournament's standings as they were last worked out. It is due once they have changed."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True)
    places = CompactJSONField(default=list, help_text="See `games.tournaments.standings.Place`.")
    read_at = models.DateTimeField(null=True, help_text="When the results behind it were read.")

    class Meta:
        indexes = [index_due("rankings_due")]
