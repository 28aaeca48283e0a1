from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.forms import TextInput
from django.http import HttpRequest

from engine.names import Expansion
from games.accounts import apps
from games.admin.base import (
    OperatorAdmin,
    ReadOnly,
    TabularInline,
)
from games.admin.operations import operation, skip_if
from games.models import ApiKey, App, DailyChallenge, IdentityProvider, Origin
from games.models.choices import list_choices
from games.operations.search import match_key
from games.runtime.outages import select_pauses


class AppForm(forms.ModelForm):  # type: ignore[type-arg]
    expansions = forms.MultipleChoiceField(
        choices=list_choices(Expansion), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in self.fields.keys() & {
            "requests_per_minute",
            "games_per_player",
            "keep_games_days",
        }:
            field = self.fields[name]
            self.fields[name] = forms.IntegerField(
                min_value=1, max_value=2**31 - 1, required=False, help_text=field.help_text
            )
            # A stored 0 means the same as none.
            self.initial[name] = self.initial.get(name) or None

    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"]).lower()


class OriginInline(TabularInline):
    model = Origin
    extra = 1


class IdentityProviderInline(ReadOnly, TabularInline):
    model = IdentityProvider


class KeyInline(ReadOnly, TabularInline):
    model = ApiKey
    fields = readonly_fields = ("created_at", "revoked_at")
    show_change_link = True


@admin.register(App)
class AppAdmin(OperatorAdmin):
    form = AppForm
    list_display = ("slug", "name", "allow_guests", "clocks", "created_at")
    fields = (
        "name",
        "slug",
        "allow_guests",
        "requests_per_minute",
        "games_per_player",
        "keep_games_days",
        "chat",
        "prune_guests",
        "guests_in_rated_games",
        "expansions",
        "daily_challenge",
        "clocks",
    )
    formfield_overrides = {models.TextField: {"widget": TextInput(attrs={"class": "vTextField"})}}
    search_fields = ("slug", "name")
    inlines = (OriginInline, IdentityProviderInline, KeyInline)
    actions = ("issue_key",)

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        # Clients have the public id built in, so it must not change.
        return ("daily_challenge", "clocks", "slug") if obj else ("daily_challenge", "clocks")

    def daily_challenge(self, app: App) -> str:
        order = DailyChallenge.objects.filter(app=app.pk).first()
        return f"Against {', '.join(order.bots)}, {order}" if order else "None"

    def get_queryset(self, request: HttpRequest) -> QuerySet[App]:
        return App.objects.annotate(is_paused=Exists(select_pauses(OuterRef("pk"))))

    def describe(self, app: App) -> str:
        return f"The app {app.name} ({app.slug})"

    def clocks(self, app: Any) -> str:
        return "Paused by the app" if getattr(app, "is_paused", False) else "Running"

    @operation("Issue a key", "The key is shown once, on the next page.", reports=True)
    def issue_key(self, app: App) -> str:
        return apps.issue_key(app)[1]


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = ("__str__", "app", "created_at", "revoked_at")
    list_select_related = ("app",)
    search_fields = ("app__slug",)
    search_help_text = "A key's name as it is shown, its last four characters, or an app's id."
    actions = ("revoke",)

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[Any, bool]:
        wanted = match_key(search_term) | Q(app__slug__icontains=search_term.strip())
        return queryset.filter(wanted), False

    def describe(self, key: ApiKey) -> str:
        return f"The key {key} of the app {key.app}"

    @operation(
        "Revoke",
        "The key stops working at once, and its streams end. There is no way back.",
        suits=lambda key: not key.revoked_at,
    )
    def revoke(self, key: ApiKey) -> None:
        skip_if(key.revoked_at, "It is revoked already.")
        apps.revoke_key(key)
