"""A form that is refused comes back as it was typed, with the reason beside it.

The admin has two kinds of form. Operations hand their refusals to `show_refusal`, and Django's own
model forms get there through `RefusableAdmin`.
"""

from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse

from engine.errors import Refusal
from games.admin.lists import DeclaredListAdmin
from games.admin.wording import word_faults, word_problem
from games.common.errors import Code, Problem

# How the subjects and the engine say no.
REFUSALS = (Problem, Refusal)


def show_refusal(form: forms.BaseForm, error: Exception) -> None:
    """Put each fault beside the field that it is about, or else at the top of the form."""
    for field, text in word_faults(_to_problem(error), form):
        # Several rows can be refused for one reason.
        if text not in form.errors.get(field or NON_FIELD_ERRORS, ()):
            form.add_error(field, text)


def word_refusal(error: Exception) -> str:
    return word_problem(_to_problem(error))


class RefusableAdmin(DeclaredListAdmin):
    """Django expects no refusal once a form is valid, so the request is run again to show it."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except REFUSALS as error:
            vars(request)["refusal"] = error
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, *args, **kwargs)
        if (error := vars(request).get("refusal")) is None:
            return form

        def full_clean(refused: forms.BaseForm) -> None:
            form.full_clean(refused)
            show_refusal(refused, error)

        return type(form.__name__, (form,), {"full_clean": full_clean})


def _to_problem(error: Exception) -> Problem:
    if isinstance(error, Refusal):
        return Problem.from_refusal(error)
    return error if isinstance(error, Problem) else Problem(Code.INVALID_REQUEST, str(error))
