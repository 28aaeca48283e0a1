"""Operations, which stand in for forms: each asks first, acts once, and leaves an audit entry."""

import secrets
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial, wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core import signing
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from engine.errors import Refusal
from games.admin.base import OperatorAdmin
from games.common.errors import Problem
from games.models import IdempotencyKey

MAX_SELECTED = 100
# Well within the time for which its use is remembered.
CONFIRMATION_LASTS = timedelta(hours=12)

_SIGNER = signing.TimestampSigner(salt="confirmation")


class NothingToDo(Exception):
    """The row is already as the operation would leave it."""


def skip_if(condition: object, reason: str) -> None:
    if condition:
        raise NothingToDo(reason)


class Confirmation(forms.Form):
    """Subclasses add the operation's own questions."""

    ticket = forms.CharField(
        widget=forms.HiddenInput, initial=lambda: _SIGNER.sign(secrets.token_hex(16))
    )

    def __init__(self, rows: Sequence[Any], data: Any) -> None:
        super().__init__(data)

    def clean_ticket(self) -> str:
        try:
            return _SIGNER.unsign(self.cleaned_data["ticket"], max_age=CONFIRMATION_LASTS)
        except signing.BadSignature:
            raise forms.ValidationError("This page is too old. Cancel, and begin again.") from None


def operation(
    title: str,
    warning: str,
    *,
    form: type[Confirmation] = Confirmation,
    permission: str = "operate",
    reports: bool = False,
    most: int = MAX_SELECTED,
    suits: Callable[[Any], object] = lambda row: True,
) -> Callable[[Callable[..., str | None]], Any]:
    """Make an admin action of a method that takes one row and the form's answers.

    With `reports`, what it returns is shown on a page of its own and is stored nowhere, not even
    in the cookie that carries messages. A row's page has its button only if it `suits` the row; a
    list or an old page can still send any row.
    """

    def decorate(run: Callable[..., str | None]) -> Any:
        @admin.action(description=title, permissions=[permission])
        @wraps(run)
        def action(
            self: OperatorAdmin, request: HttpRequest, selected: QuerySet[Any]
        ) -> HttpResponse | None:
            rows = {row: self.describe(row) for row in selected[: most + 1]}
            if not 0 < len(rows) <= most:
                self.message_user(request, f"{title}: select {most} at most.", messages.ERROR)
                return None
            page = self.admin_site.each_context(request) | {"title": title, "opts": self.opts}
            answers = form(list(rows), request.POST if "confirmed" in request.POST else None)
            if not answers.is_valid():
                page |= {"warning": warning, "form": answers, "action": run.__name__, "rows": rows}
                return TemplateResponse(request, "admin/confirm_operation.html", page)
            outcomes = []
            for row, name in rows.items():
                try:
                    outcome = _run_once(request, title, row, partial(run, self), answers)
                    outcomes.append((row, name, outcome))
                except NothingToDo as reason:
                    self.message_user(
                        request, f"{name}: nothing changed. {reason}", messages.WARNING
                    )
                except (Problem, Refusal) as error:
                    self.message_user(request, f"{name}: {error}", messages.ERROR)
            if reports and outcomes:
                page["outcomes"] = outcomes
                return TemplateResponse(request, "admin/operation_report.html", page)
            if outcomes:
                count = f" for {len(outcomes)} of {len(rows)}" if len(rows) > 1 else ""
                self.message_user(request, f"{title}: done{count}.", messages.SUCCESS)
            [first, *others] = rows
            return (
                None if others else redirect(f"admin:games_{self.opts.model_name}_change", first.pk)
            )

        vars(action)["suits"] = suits
        return action

    return decorate


@transaction.atomic
def _run_once(
    request: HttpRequest, title: str, row: Model, run: Callable[..., str | None], form: Confirmation
) -> str | None:
    """A second click or a reload finds the ticket used. One that failed leaves it free."""
    answers = dict(form.cleaned_data)
    digest = IdempotencyKey.hash(f"{answers.pop('ticket')}:{row.pk}")
    _, is_first = IdempotencyKey.objects.get_or_create(digest=digest)
    skip_if(not is_first, "This confirmation has been carried out already.")
    outcome = run(row, **answers)
    # The row is named by its key, since a player's id or name must not outlive their erasure.
    LogEntry.objects.create(
        user_id=request.user.pk or 0,
        content_type=ContentType.objects.get_for_model(row),
        object_id=str(row.pk),
        object_repr=f"{row._meta.verbose_name} {getattr(row, 'public_id', row.pk)}",
        action_flag=CHANGE,
        change_message=", ".join(
            [title, *(f"{k}: {v}" for k, v in answers.items() if k != "name")]
        ),
    )
    return outcome
