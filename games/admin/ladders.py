from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.safestring import SafeString

from engine.names import Expansion
from games.admin.disqualifying import LEADERS_SHOWN, ContestAdmin, tabulate_ranking
from games.admin.forms import Confirmation, EditForm, InApp, RequestForm, ask_several, ask_time
from games.admin.game_facts import tell_clock
from games.admin.operations import operation, skip_if
from games.admin.wording import tell_time
from games.common.enums import LadderStatus, Visibility
from games.common.errors import Code, Problem
from games.ladders import organising
from games.ladders.running import find_next_end
from games.ladders.shapes import LadderInput
from games.models import App, Ladder
from games.models.choices import list_choices
from games.ratings import ranks
from games.ratings.earning import LEAST_GAMES_IN_A_SEASON

_EDITED = LadderInput.model_fields.keys() - {"repeats_monthly"} | {"repeats_from"}


class LadderForm(RequestForm):
    shape = LadderInput
    name = forms.CharField()
    seats = forms.IntegerField(label="Seats at a table", initial=2)
    turn_seconds = forms.IntegerField(label="Seconds for a turn", initial=120)
    bank_seconds = forms.IntegerField(label="Seconds in reserve", required=False)
    expansions = ask_several(Expansion)
    rated = forms.BooleanField(required=False, initial=True)
    running_scores = forms.BooleanField(required=False)
    visibility = forms.ChoiceField(
        choices=list_choices(Visibility),
        required=False,
        help_text="Anyone may watch a public ladder's games. This needs the app's public API.",
    )
    starts_at = ask_time("Starts at", "If this is empty, it starts at once.")
    ends_at = ask_time("Ends at", "A ladder with an end is a season.")
    repeats_monthly = forms.BooleanField(required=False)
    time_zone = forms.CharField(
        required=False,
        initial="UTC",
        help_text="Later seasons end on the same day and time in this zone, such as Asia/Tokyo.",
    )


class NewLadderForm(LadderForm, InApp):
    slug = forms.SlugField(help_text="Its id for clients. That of an ended ladder adds a season.")
    field_order = ("app", "slug")


class EditLadderForm(LadderForm, EditForm):
    def load(self, row: Ladder) -> dict[str, Any]:
        stored = vars(row) | {
            "repeats_monthly": bool(row.repeats_from),
            "visibility": row.get_visibility(row.app),
        }
        return {name: stored[name] for name in LadderInput.model_fields}


class EndForm(Confirmation):
    @staticmethod
    def describe(row: Ladder, name: str) -> str:
        if row.repeats_from:
            return f"{name}. It repeats monthly, so season {row.season + 1} starts at once"
        return f"{name}. No season follows it"


@admin.register(Ladder)
class LadderAdmin(ContestAdmin):
    list_display = ("name", "season", "app", "state", "starts_at", "ends_at")
    search_fields = ("name", "slug__exact", "app__slug__exact")
    search_help_text = "Part of a name, or a ladder's or an app's id in full."
    fields = (
        "slug", *list_display, "repeats", "seats", "clock", "played_with",
        "running_scores", "rated", "watchers", "table", "disqualified", "banned",
    )  # fmt: skip
    add_form = NewLadderForm
    actions = ("edit", "start", "end", "cancel", "disqualify")
    entries = "standings"

    def describe(self, row: Ladder) -> str:
        return f"The {row.status_now} ladder {row}, of the app {row.app}"

    @admin.display(description="status")
    def state(self, row: Ladder) -> str:
        return row.status_now

    def repeats(self, row: Ladder) -> str:
        return f"Monthly, on the same day and time in {row.time_zone}" if row.repeats_from else "No"

    def clock(self, row: Ladder) -> str:
        return tell_clock(row.turn_seconds, row.bank_seconds)

    @admin.display(description="expansions")
    def played_with(self, row: Ladder) -> str:
        return ", ".join(row.expansions or ()) or "None"

    @admin.display(description="visibility")
    def watchers(self, row: Ladder) -> str:
        return row.get_visibility(row.app)

    @admin.display(description="standings")
    def table(self, row: Ladder) -> SafeString:
        listed = ranks.with_ladder_rank(row.standings.filter(listed_rating__isnull=False))
        best: Any = listed.select_related("player").order_by("-listed_rating", "pk")[:LEADERS_SHOWN]
        order = f"The best {LEADERS_SHOWN}, by rating."
        if row.status == LadderStatus.FINISHED:
            order += (
                f" Those with fewer than {LEAST_GAMES_IN_A_SEASON} games come after all others."
            )
        rows = [(s.rank, s.player, s.rating, s.rated_games) for s in best]
        return tabulate_ranking(order, ("Rating", "Games"), rows)

    def select_banned(self, row: Ladder) -> QuerySet[Any]:
        """A ban takes nobody out of a final table."""
        return super().select_banned(row).filter(listed_rating=None)

    def create(self, app: App, slug: str, request: LadderInput) -> Ladder:
        ladder, is_new = organising.put_ladder(app, slug, request)
        if not is_new:
            detail = "The app has this ladder already. Edit it, or give it an end in the future."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/slug")
        return ladder

    @operation(
        "Edit",
        "A change to seats, clock, expansions or running scores cancels the waiting tickets.",
        form=EditLadderForm,
        most=1,
        suits=lambda row: not row.has_ended,
    )
    def edit(self, row: Ladder, request: LadderInput) -> str:
        skip_if(row.has_ended, "This season has ended.")
        stored = Ladder.objects.filter(pk=row.pk).values(*_EDITED)
        before = stored.get()
        organising.put_ladder(row.app, row.slug, request)
        after = stored.get()
        skip_if(after == before, "These are its terms already.")
        end = after["ends_at"]
        return f"The season ends on {tell_time(end)}." if end else "The season has no end."

    @operation(
        "Start",
        "Players can enter it from now on.",
        suits=lambda row: row.status_now is LadderStatus.SCHEDULED,
    )
    def start(self, row: Ladder) -> None:
        organising.start(row)

    @operation(
        "End the season",
        "Its running games still count, and then its table is final. There is no way back.",
        form=EndForm,
        suits=lambda row: row.status_now is LadderStatus.OPEN,
    )
    def end(self, row: Ladder) -> str | None:
        skip_if(row.has_ended, "This season has ended.")
        organising.end(row)
        if not row.repeats_from:
            return None
        end = find_next_end(row.repeats_from, timezone.now(), row.time_zone)
        return f"Season {row.season + 1} starts now, and ends on {tell_time(end)}."

    @operation(
        "Cancel",
        "It gets no final table, and starts no further season. There is no way back.",
        suits=lambda row: row.status in (LadderStatus.OPEN, LadderStatus.CLOSING),
    )
    def cancel(self, row: Ladder) -> None:
        skip_if(row.status == LadderStatus.CANCELLED, "It is cancelled already.")
        organising.cancel(row)
