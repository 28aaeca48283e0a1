from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html_join

from engine.bots import BotLevel
from engine.deck import get_card
from engine.names import ENDED, EntryType, Status
from games.admin import game_facts, replay_page
from games.admin.base import OperatorAdmin, PlayerFilter, ReadOnly, link_to, shorten_id, tabulate
from games.admin.forms import Confirmation
from games.admin.operations import Done, operation, skip_if
from games.admin.seats import find_bots, name_mover, name_seats, with_seats
from games.admin.wording import tell_seconds, tell_time
from games.common.enums import Visibility
from games.common.fields import DAY
from games.models import App, Game, LogEntry, Seat
from games.models.choices import list_choices
from games.operations import interventions
from games.operations.audits import find_differences
from games.operations.overview import select_damaged, select_stuck
from games.operations.search import match_id
from games.play import replays

_IDS = ("public_id", "challenge__public_id", "tournament__public_id")


class BotForm(Confirmation):
    audited = ("seat", "bot")
    seat = forms.TypedChoiceField(coerce=int)
    bot = forms.ChoiceField(choices=list_choices(BotLevel), initial=BotLevel.EASY.value)

    def __init__(self, rows: Mapping[Game, str], data: Any) -> None:
        super().__init__(rows, data)
        field: Any = self.fields["seat"]
        names = name_seats(self.rows[0])
        field.choices = [(number, f"Seat {number}: {name}") for number, name in enumerate(names)]


class ExtensionForm(Confirmation):
    seconds = forms.IntegerField(min_value=1, max_value=14 * DAY, initial=3600)

    @staticmethod
    def describe(row: Game, name: str) -> str:
        turn = row.log.filter(type=EntryType.END_TURN).count() + 1
        return f"{name}, in turn {turn}, with {name_mover(row) or 'nobody'} to move"


class StuckFilter(admin.SimpleListFilter):
    title = "work"
    parameter_name = "stuck"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Stuck or overdue")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        return select_stuck(queryset) if self.value() else queryset


class DamageFilter(admin.SimpleListFilter):
    title = "log"
    parameter_name = "damaged"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Damaged")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        return select_damaged(queryset) if self.value() else queryset


class SeatedFilter(PlayerFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet[Game]) -> QuerySet[Game]:
        return queryset.filter(pk__in=Seat.objects.filter(player=self.read_key()).values("game"))


def _has_not_ended(game: Game) -> bool:
    return game.status not in ENDED


@admin.register(Game)
class GameAdmin(ReadOnly, OperatorAdmin):
    change_form_template = "admin/games/game/replay.html"
    list_display = ("game", "app", "players", "status", "to_move", "clock", "updated_at")
    list_filter = (SeatedFilter, "status", StuckFilter, DamageFilter)
    sortable_by = ()
    search_fields = ("public_id",)
    search_help_text = "The id of a game, challenge or tournament; or a player's or app's in full."
    # The seed and the set-up, which holds any scripted cards, would give the deal away.
    fields = (
        "public_id", "app", "sitters", "status", "ending", "to_move", "clock", "time_allowed",
        "on_timeout", "created_at", "updated_at", "part_of", "matched", "visibility", "rated",
        "counted", "coach", "running_scores", "imported", "rules_version", "metadata", "work",
        "due_at", "failures",
    )  # fmt: skip
    actions = ("abort", "hand_to_bot", "extend_deadline", "retry", "compare", "reveal")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return with_seats(Game.objects.all())

    def get_fields(self, request: HttpRequest, obj: object = None) -> tuple[str, ...]:
        # Whoever has the code can sit down at a private table.
        return (
            (*self.fields, "invite_code") if self.has_operate_permission(request) else self.fields
        )

    def describe(self, game: Game) -> str:
        short_id, players = str(game.public_id)[:8], ", ".join(name_seats(game))
        return f"The {game.status} game {short_id} of the app {game.app}, with {players}"

    def reload(self, request: HttpRequest, game: Game) -> Any:
        """Lock the game too, so that no move comes between the check and the operation."""
        Game.objects.select_for_update(no_key=True).get(pk=game.pk)
        return super().reload(request, game)

    def game(self, game: Game) -> str:
        return shorten_id(game.public_id)

    def players(self, game: Game) -> str:
        names = name_seats(game, with_ids=False)
        return format_html_join("", "<bdi>{}</bdi><br>", ((name,) for name in names))

    def to_move(self, game: Game) -> str:
        return name_mover(game) or "-"

    @admin.display(description="deadline")
    def clock(self, game: Game) -> str:
        if game.deadline:
            return tell_time(game.deadline)
        return "Paused" if game.clock_started_at else "-"

    def time_allowed(self, game: Game) -> str:
        return game_facts.tell_clock(game.turn_seconds, game.bank_seconds)

    @admin.display(description="how it ended")
    def ending(self, game: Game) -> str:
        summary = game_facts.summarise(game)
        return summary.end_reason.replace("_", " ") if summary and summary.end_reason else "-"

    @admin.display(description="changed ratings")
    def counted(self, game: Game) -> str:
        return game_facts.tell_counted(game)

    @admin.display(description="hints")
    def coach(self, game: Game) -> str:
        summary = game_facts.summarise(game)
        if summary is None:
            return "-"
        return "Allowed" if summary.hints else "Not allowed"

    def part_of(self, game: Game) -> str:
        return game_facts.tell_origin(game) or "-"

    @admin.display(description="seats")
    def sitters(self, game: Game) -> str:
        rows = (
            (seat.number, link_to(seat.player, name) if seat.player else name, seat.rating_change)
            for seat, name in zip(game.seats.all(), name_seats(game), strict=True)
        )
        return tabulate(("Seat", "Who", "Rating change"), rows)

    def has_secrets_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.view_secrets")

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[Any, bool]:
        """One exact look-up, since `OR` across tables would read every game."""
        term = search_term.strip()
        if not term:
            return queryset, False
        seats = Seat.objects.filter(player__external_id=term)
        if app := App.objects.filter(slug=term).first():
            wanted = Q(app=app) | Q(pk__in=seats.values("game"))
        else:
            by_id = [match_id(name, term) for name in _IDS]
            wanted = (
                Q(pk__in=seats.values("game")) if seats.exists() else Q(*by_id, _connector="OR")
            )
        return queryset.filter(wanted), False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        game = context["original"]
        if not game.is_sealed or self.has_secrets_permission(request):
            context["replay"] = replay_page.describe(game, request.GET.get("version", ""))
        return super().render_change_form(request, context, *args, **kwargs)

    @operation("Abort", "The game ends with no result. There is no way back.", suits=_has_not_ended)
    def abort(self, game: Game) -> None:
        interventions.abort(game)

    @operation(
        "Hand a seat to a bot",
        "The bot plays it to the end, and the game changes no rating. There is no way back.",
        form=BotForm,
        most=1,
        suits=lambda game: game.status == Status.ACTIVE,
    )
    def hand_to_bot(self, game: Game, seat: int, bot: str) -> None:
        skip_if(find_bots(game).get(seat) == bot, "That bot plays this seat already.")
        interventions.hand_to_bot(game, seat, bot)

    @operation(
        "Extend the deadline",
        "This turn gets more time, which can't be taken back.",
        form=ExtensionForm,
        suits=lambda game: game.deadline,
    )
    def extend_deadline(self, game: Game, seconds: int) -> Done:
        interventions.extend_deadline(game, seconds)
        game.refresh_from_db(fields=["deadline"])
        message = f"The turn now ends on {tell_time(game.deadline)}." if game.deadline else ""
        return Done(message, [(game, f"Extend the deadline, by {tell_seconds(seconds)}")])

    @operation(
        "Retry pending work",
        "Its task is queued now, and its failures are reset.",
        suits=_has_not_ended,
    )
    def retry(self, game: Game) -> None:
        interventions.retry(game)

    @operation("Replay and compare", "Nothing is changed.", permission="view", reports=True)
    def compare(self, game: Game) -> str:
        return "\n".join(find_differences(game.pk)) or "The log replays to exactly what is stored."

    @operation(
        "Reveal hidden cards",
        "Whoever sees them could cheat with them.",
        permission="secrets",
        reports=True,
    )
    def reveal(self, game: Game) -> str:
        deck = replays.load(game).state.deck
        hands = [f"Seat {seat} holds {get_card(deck, seat)}." for seat in range(len(deck.hands))]
        pile = ", ".join(card.terrain for card in deck.pile)
        return "\n".join([*hands, f"Next cards: {pile}", f"Seed: {deck.seed.hex()}"])


@admin.register(Seat)
class SeatAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = ("game", "number", "player", "status")
    list_select_related = ("game", "player")
    sortable_by = ()


@admin.register(LogEntry)
class LogEntryAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = (
        "game",
        "version",
        "at",
        "type",
        "seat",
        "by",
        "tile",
        "origin",
        "target",
    )
    list_select_related = ("game",)
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        entries = LogEntry.objects.order_by("-pk")
        if request.user.has_perm("games.view_secrets"):
            return entries
        # The hexes of an attempt tell which cards its challenge deals.
        return entries.exclude(game__challenge__isnull=False, game__visibility=Visibility.PRIVATE)
