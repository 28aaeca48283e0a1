from typing import Any

from django.contrib import admin
from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.forms import TextInput
from django.http import HttpRequest

from games.accounts import apps
from games.accounts.callers import lock_app
from games.accounts.keys import KeyInput
from games.accounts.shapes.apps import AppSettingsInput, DailyChallengeInput, IdentityProviderInput
from games.admin.app_forms import (
    AppForm,
    DailyChallengeForm,
    FirebaseForm,
    KeyForm,
    ProviderChoiceForm,
    ProviderForm,
)
from games.admin.base import OperatorAdmin, ReadOnly, TabularInline, list_lines
from games.admin.operations import operation, skip_if
from games.clocks.pauses import select_running_pause
from games.models import ApiKey, App, DailyChallenge, FirebaseAccount, IdentityProvider
from games.operations.search import match_key
from games.push import firebase
from games.push.shapes import FirebaseInput

_PROVIDER = ("issuer", "audience", "trusted_audiences", "jwks_uri")


class IdentityProviderInline(ReadOnly, TabularInline):
    model = IdentityProvider


class KeyInline(ReadOnly, TabularInline):
    model = ApiKey
    fields = readonly_fields = ("name", "created_at", "last_used_at", "revoked_at")
    show_change_link = True


@admin.register(App)
class AppAdmin(OperatorAdmin):
    form = AppForm
    list_display = ("slug", "name", "allow_guests", "clocks", "created_at")
    fields = (
        "name",
        "slug",
        "allow_guests",
        "public_api",
        "requests_per_minute",
        "games_per_player",
        "keep_games_days",
        "chat",
        "prune_guests",
        "guests_in_rated_games",
        "rated_clocks",
        "expansions",
        "expansion_access",
        "exclude_goals",
        "vacation_days",
        "origins",
        "blocked_words",
        "daily_challenge",
        "push",
        "clocks",
    )
    formfield_overrides = {models.TextField: {"widget": TextInput(attrs={"class": "vTextField"})}}
    search_fields = ("slug", "name")
    inlines = (IdentityProviderInline, KeyInline)
    actions = (
        *("issue_key", "add_provider", "remove_provider", "set_daily_challenge"),
        *("set_up_firebase", "remove_firebase"),
    )

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        # Clients have the public id built in, so it must not change.
        return ("daily_challenge", "push", "clocks", *(["slug"] if obj else []))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # These two are fields of the form and not of the model, so a read-only page uses methods.
        may_edit = not obj or self.has_change_permission(request, obj)
        names = {} if may_edit else {"origins": "sites", "blocked_words": "words"}
        return [names.get(name, name) for name in self.fields]

    def save_model(self, request: HttpRequest, app: App, form: Any, change: bool) -> None:
        own = {"name", "requests_per_minute", "games_per_player"}
        app.save(update_fields=own & {*form.changed_data} if change else None)
        apps.change_settings(app, form.changes)

    @admin.display(description="origins")
    def sites(self, app: App) -> str:
        return list_lines(apps.get_settings(app).origins)

    @admin.display(description="blocked words")
    def words(self, app: App) -> str:
        return list_lines(apps.get_settings(app).blocked_words)

    def push(self, app: App) -> str:
        account = _find_firebase(app)
        return f"Web Push, and Firebase's project {account}" if account else "Web Push only"

    def daily_challenge(self, app: App) -> str:
        order = DailyChallenge.objects.filter(app=app.pk).first()
        return f"Against {', '.join(order.bots)}, {order}" if order else "None"

    def get_queryset(self, request: HttpRequest) -> QuerySet[App]:
        return App.objects.annotate(is_paused=Exists(select_running_pause(OuterRef("pk"))))

    def describe(self, app: App) -> str:
        return f"The app {app.name} ({app.slug})"

    def clocks(self, app: Any) -> str:
        return "Paused by the app" if getattr(app, "is_paused", False) else "Running"

    @operation(
        "Issue a key",
        "The key is shown once, on the next page.",
        form=KeyForm,
        reports=True,
        most=1,
    )
    def issue_key(self, app: App, request: KeyInput, secret: str) -> str:
        return apps.issue_key(app, request.name or "", request.scopes, secret)[1]

    @operation(
        "Add a sign-in provider",
        "Anyone with an account there can then sign in as a player.",
        form=ProviderForm,
        most=1,
    )
    def add_provider(self, app: App, request: IdentityProviderInput) -> None:
        stored = lock_app(app).identity_providers.values(*_PROVIDER)
        _set_providers(app, [*stored, request.model_dump()])

    @operation(
        "Remove a sign-in provider",
        "Its players can't sign in again, though their sessions go on.",
        form=ProviderChoiceForm,
        most=1,
        suits=lambda app: app.identity_providers.exists(),
    )
    def remove_provider(self, app: App, provider: IdentityProvider) -> None:
        others = lock_app(app).identity_providers.exclude(pk=provider.pk)
        _set_providers(app, list(others.values(*_PROVIDER)))

    @operation(
        "Set up the daily challenge",
        "A challenge that is open stays as it is.",
        form=DailyChallengeForm,
        most=1,
    )
    def set_daily_challenge(self, app: App, request: DailyChallengeInput) -> None:
        apps.change_settings(app, AppSettingsInput(daily_challenge=request))

    @operation(
        "Set up push for phones",
        "The key is stored encrypted, and is never shown again.",
        form=FirebaseForm,
        most=1,
    )
    def set_up_firebase(self, app: App, request: FirebaseInput) -> None:
        firebase.put_account(app, request)

    @operation("Stop push for phones", "Web Push goes on.", suits=lambda app: _find_firebase(app))
    def remove_firebase(self, app: App) -> None:
        firebase.delete_account(app)


def _find_firebase(app: App) -> FirebaseAccount | None:
    return FirebaseAccount.objects.filter(app=app.pk).first()


def _set_providers(app: App, providers: list[Any]) -> None:
    apps.change_settings(app, AppSettingsInput.read({"identity_providers": providers}))


@admin.register(ApiKey)
class ApiKeyAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = (
        "__str__",
        "name",
        "app",
        "may",
        "created_at",
        "last_used_at",
        "revoked_at",
    )
    list_select_related = ("app",)
    search_fields = ("app__slug",)
    search_help_text = "A key's name as it is shown, its last four characters, or an app's id."
    actions = ("revoke",)

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[Any, bool]:
        wanted = match_key(search_term) | Q(app__slug__icontains=search_term.strip())
        return queryset.filter(wanted), False

    @admin.display(description="scopes")
    def may(self, key: ApiKey) -> str:
        return ", ".join(key.scopes)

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
