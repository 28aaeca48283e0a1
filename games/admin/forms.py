"""The forms that ask an operator before anything is done."""

import re
import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any, ClassVar

from django import forms
from django.core import signing
from django.forms.fields import InvalidJSONInput

from engine.bots import BotLevel
from games.common.shapes import Input
from games.models import App
from games.models.choices import list_choices

# Well within the time for which its use is remembered.
CONFIRMATION_LASTS = timedelta(hours=12)
_SALT = "confirmation"


class TicketField(forms.CharField):
    widget = forms.HiddenInput

    def bound_data(self, data: Any, initial: Any) -> Any:
        """A form that comes back names its rows as they are now, so it gets a new ticket."""
        return initial


class Confirmation(forms.Form):
    """Subclasses add the operation's own questions.

    The ticket is signed. It has a random id, by which a second click is recognised, and the
    description of each row as the operator was shown it.
    """

    # The answers that go into the audit log. Nothing about a player may outlive their erasure.
    audited: ClassVar[tuple[str, ...]] = ()

    ticket = TicketField(required=False)

    def __init__(self, rows: Mapping[Any, str], data: Any) -> None:
        super().__init__(data)
        self.rows = list(rows)
        shown = {str(row.pk): name for row, name in rows.items()}
        ticket = {"id": secrets.token_hex(16), "shown": shown}
        self.initial["ticket"] = signing.dumps(ticket, salt=_SALT)

    @staticmethod
    def describe(row: Any, name: str) -> str:
        """Override this to add a fact that must still hold when the operator confirms."""
        return name

    def clean_ticket(self) -> Any:
        try:
            ticket = self.cleaned_data["ticket"]
            return signing.loads(ticket, salt=_SALT, max_age=CONFIRMATION_LASTS, fallback_keys=[])
        except signing.BadSignature:
            self.add_error(None, "This page was too old. Check it, and send it again.")
            return None

    def get_arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "ticket"}


class RequestForm(Confirmation):
    """Its answers are checked as the body of an API request is, and passed on as `request`."""

    shape: ClassVar[type[Input]]

    def get_body(self) -> dict[str, Any]:
        answers = self.cleaned_data.items()
        return {name: value for name, value in answers if name in self.shape.model_fields}

    def get_arguments(self) -> dict[str, Any]:
        others = super().get_arguments().items()
        arguments = {name: value for name, value in others if name in ("app", "slug")}
        return arguments | {"request": self.shape.read(self.get_body())}


class EditForm(RequestForm):
    """Only the fields that the operator edits are changed, so a change made meanwhile stays."""

    def __init__(self, rows: Mapping[Any, str], data: Any) -> None:
        super().__init__(rows, data)
        self.current = self.load(self.rows[0])
        self.initial = {**self.initial, **self.current}
        for name in self.fields.keys() - {"ticket"}:
            self.fields[name].show_hidden_initial = True

    def load(self, row: Any) -> dict[str, Any]:
        raise NotImplementedError

    def get_body(self) -> dict[str, Any]:
        answers = super().get_body().items()
        return self.current | {name: value for name, value in answers if name in self.changed_data}


class InApp(Confirmation):
    app = forms.ModelChoiceField(App.objects.order_by("slug"), empty_label=None)


class ListField(forms.CharField):
    """Short items with commas between them."""

    separator, split_at = ", ", r"[,\n]"

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        items = (item.strip() for item in re.split(self.split_at, super().to_python(value) or ""))
        return [item for item in items if item]


class LinesField(ListField):
    """One item a line, which may hold commas."""

    separator = split_at = "\n"
    widget = forms.Textarea(attrs={"rows": 4})


class JsonField(forms.JSONField):
    """It comes back in the layout in which it was typed, and takes any text without failing."""

    def bound_data(self, data: Any, initial: Any) -> Any:
        return InvalidJSONInput(data or "")

    def to_python(self, value: Any) -> Any:
        try:
            return super().to_python(value)
        except (RecursionError, ValueError):
            raise forms.ValidationError(self.error_messages["invalid"]) from None


class HiddenList(forms.HiddenInput):
    """Django's own sends nothing for an empty list, which it later takes for no change."""

    def format_value(self, value: Any) -> str:
        return ",".join(value or ())

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [item for item in data.get(name, "").split(",") if item]


class SeveralField(forms.MultipleChoiceField):
    widget, hidden_widget = forms.CheckboxSelectMultiple, HiddenList


def ask_time(label: str, help_text: str = "", *, required: bool = False) -> forms.Field:
    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S")
    return forms.DateTimeField(
        label=f"{label} (UTC)", help_text=help_text, required=required, widget=widget
    )


def ask_several(names: Any, help_text: str = "", **options: Any) -> forms.Field:
    options = {"required": False} | options
    return SeveralField(choices=list_choices(names), help_text=help_text, **options)


def ask_bots() -> forms.Field:
    levels = ", ".join(BotLevel)
    return ListField(initial=["medium"], help_text=f"One to four of these, with commas: {levels}.")
