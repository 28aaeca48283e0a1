"""The forms for an app's settings."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.crypto import salted_hmac

from engine.names import Expansion
from games.accounts.apps import get_settings
from games.accounts.keys import KeyInput
from games.accounts.shapes.apps import AppSettingsInput, DailyChallengeInput, IdentityProviderInput
from games.admin.forms import (
    Confirmation,
    EditForm,
    JsonField,
    LinesField,
    ListField,
    RequestForm,
    ask_bots,
    ask_several,
)
from games.admin.refusals import show_refusal
from games.common.enums import KeyScope
from games.common.errors import Problem
from games.common.fields import ALL_GOAL_CARDS
from games.common.origins import read_origin
from games.models import ApiKey, App, IdentityProvider
from games.push.shapes import FirebaseInput


class SecondsField(ListField):
    def to_python(self, value: Any) -> Any:
        return [forms.IntegerField().clean(item) for item in super().to_python(value)]


class OriginsField(LinesField):
    # No origin holds a comma, so one can only be meant to part two of them.
    split_at = ListField.split_at


class AppForm(forms.ModelForm):  # type: ignore[type-arg]
    """Each field remembers what it showed, so that only those that were edited are saved."""

    rated_clocks = SecondsField(
        required=False,
        widget=forms.TextInput({"class": "vTextField"}),
        help_text="The seconds for a turn with which a player's ticket can be rated, with commas.",
    )
    expansions = ask_several(Expansion)
    exclude_goals = ask_several(ALL_GOAL_CARDS, "These goal cards are never drawn.")
    origins = OriginsField(
        required=False,
        help_text="The web sites that may call the API, one a line, such as https://example.com.",
    )
    blocked_words = LinesField(required=False, help_text="One word or phrase a line.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        limits = {"requests_per_minute", "games_per_player", "keep_games_days"}
        for name in self.fields.keys() & limits:
            field = self.fields[name]
            self.fields[name] = forms.IntegerField(
                min_value=1, max_value=2**31 - 1, required=False, help_text=field.help_text
            )
            # A stored 0 means the same as none.
            self.initial[name] = self.initial.get(name) or None
        if self.instance.pk:
            stored = get_settings(self.instance)
            self.initial.update(origins=stored.origins, blocked_words=stored.blocked_words)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean_slug(self) -> str:
        return str(self.cleaned_data["slug"]).lower()

    def clean_origins(self) -> list[str]:
        try:
            return list(dict.fromkeys(map(read_origin, self.cleaned_data["origins"])))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_keep_games_days(self) -> int:
        return self.cleaned_data["keep_games_days"] or 0

    def clean(self) -> None:
        super().clean()
        edited = AppSettingsInput.model_fields.keys() & self.changed_data & self.cleaned_data.keys()
        try:
            self.changes = AppSettingsInput.read({name: self.cleaned_data[name] for name in edited})
        except Problem as problem:
            show_refusal(self, problem)


class KeyForm(RequestForm):
    shape, audited = KeyInput, ("scopes",)
    name = forms.CharField(required=False, help_text="What the key is for.")
    scopes = ask_several(KeyScope, initial=list(KeyScope), required=True)

    def get_arguments(self) -> dict[str, Any]:
        """The secret follows from the ticket, so that a second click shows the same key."""
        mac = salted_hmac("admin key", self.cleaned_data["ticket"]["id"], algorithm="sha256")
        return super().get_arguments() | {"secret": ApiKey.PREFIX + mac.hexdigest()[:48]}


class ProviderForm(RequestForm):
    shape = IdentityProviderInput
    issuer = forms.CharField(help_text="For example, https://accounts.google.com")
    audience = forms.CharField(help_text="Your client id or project id at the provider.")
    trusted_audiences = ListField(
        required=False, help_text="The other audiences in its tokens, with commas. Usually none."
    )
    jwks_uri = forms.CharField(
        label="Address of its keys", required=False, help_text="Usually this can stay empty."
    )


class ProviderChoiceForm(Confirmation):
    provider = forms.ModelChoiceField(IdentityProvider.objects.none())

    def __init__(self, rows: Mapping[App, str], data: Any) -> None:
        super().__init__(rows, data)
        field: Any = self.fields["provider"]
        field.queryset = self.rows[0].identity_providers.all()


class FirebaseForm(RequestForm):
    shape = FirebaseInput
    key_file = JsonField(help_text="Paste the JSON file of a Firebase service account.")

    def get_body(self) -> Any:
        return self.cleaned_data["key_file"]


class DailyChallengeForm(EditForm):
    shape = DailyChallengeInput
    enabled = forms.BooleanField(required=False)
    name = forms.CharField(required=False)
    bots = ask_bots()
    time_zone = forms.CharField(help_text="Where the day begins, such as Europe/Berlin.")

    def load(self, row: App) -> dict[str, Any]:
        stored = get_settings(row).daily_challenge or DailyChallengeInput()
        return stored.model_dump(mode="json") | {"enabled": True}
