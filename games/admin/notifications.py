from typing import Any

from django import forms
from django.contrib import admin
from django.utils.safestring import SafeString

from games.admin.base import tabulate
from games.admin.forms import EditForm, InApp, JsonField, RequestForm
from games.admin.operations import CreatingAdmin, operation, skip_if
from games.common.errors import Code, Problem
from games.models import App, NotificationTexts
from games.push import wording
from games.push.kinds import KINDS
from games.push.shapes import NotificationTextsInput


class TextsForm(RequestForm):
    shape = NotificationTextsInput
    texts = JsonField(
        initial=[{"type": str(t), "title": k.title, "body": k.body} for t, k in KINDS.items()],
        help_text="Leave out a type that is to keep its usual words.",
    )


class NewTextsForm(TextsForm, InApp):
    language = forms.CharField(help_text="A language tag, such as fr or pt-BR.")
    field_order = ("app", "language")

    def get_arguments(self) -> dict[str, Any]:
        return super().get_arguments() | {"language": self.cleaned_data["language"]}


class EditTextsForm(TextsForm, EditForm):
    def load(self, row: NotificationTexts) -> dict[str, Any]:
        return wording.present_texts(row).model_dump(mode="json", include={"texts"})


@admin.register(NotificationTexts)
class NotificationTextsAdmin(CreatingAdmin):
    list_display = ("language", "app")
    fields = (*list_display, "words")
    list_select_related = ("app",)
    search_fields = ("language", "app__slug__exact")
    search_help_text = "Part of a language's tag, or an app's id in full."
    sortable_by = ()
    add_form = NewTextsForm
    actions = ("edit", "remove")

    def describe(self, row: NotificationTexts) -> str:
        return f"The texts in {row.language} of the app {row.app}"

    @admin.display(description="texts")
    def words(self, row: NotificationTexts) -> SafeString:
        texts = wording.present_texts(row).texts
        return tabulate(("Type", "Title", "Body"), ((t.type, t.title, t.body) for t in texts))

    def create(self, app: App, language: str, request: NotificationTextsInput) -> NotificationTexts:
        row, is_new = wording.put_texts(app, language, request)
        if not is_new:
            raise Problem(Code.INVALID_REQUEST, "The app has this language.", pointer="/language")
        return row

    @operation("Edit", "Notifications that are waiting change too.", form=EditTextsForm, most=1)
    def edit(self, row: NotificationTexts, request: NotificationTextsInput) -> None:
        before = wording.present_texts(row)
        stored, _ = wording.put_texts(row.app, row.language, request)
        skip_if(wording.present_texts(stored) == before, "These are its texts already.")

    @operation("Remove", "Devices then get the closest language that has words.")
    def remove(self, row: NotificationTexts) -> None:
        wording.delete_texts(row.app, row.language)
