"""Operations, which stand in for forms: each asks first, acts once, and leaves an audit entry."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import wraps
from typing import Any, ClassVar, NamedTuple

from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone

from games.admin.base import OperatorAdmin, ReadOnly
from games.admin.forms import Confirmation
from games.admin.refusals import REFUSALS, show_refusal, word_refusal
from games.models import IdempotencyKey

MAX_SELECTED = 100
# After a double click, the browser shows only the answer to the second click.
REPORT_REPEATS_FOR = timedelta(seconds=30)


class NothingToDo(Exception):
    """The row is already as the operation would leave it, or is not as the operator saw it."""


class Done(NamedTuple):
    """For an operation whose title and answers would not tell the history what happened."""

    message: str
    # Each row whose history gets a line, with that line. No line may hold a player's id or name.
    history: Sequence[tuple[Model, str]]


class Repeated(NothingToDo):
    """The confirmation was sent a second time, so what was typed has had its effect."""


def skip_if(condition: object, reason: str) -> None:
    if condition:
        raise NothingToDo(reason)


def operation(
    title: str,
    warning: str,
    *,
    form: type[Confirmation] = Confirmation,
    permission: str = "operate",
    reports: bool = False,
    most: int = MAX_SELECTED,
    suits: Callable[[Any], object] = lambda row: True,
) -> Callable[[Callable[..., str | Done | None]], Any]:
    """Make an admin action of a method that takes one row and the form's answers.

    The text that the method returns is shown as a message. With `reports`, it gets a page of its
    own and is stored nowhere, and the method must be safe to run twice. A row's page has the
    button only if the operation `suits` the row, but a list or an old page can send any row.
    """

    def decorate(run: Callable[..., str | Done | None]) -> Any:
        @transaction.atomic
        def run_once(
            self: OperatorAdmin, request: HttpRequest, row: Model, answers: Confirmation
        ) -> str:
            """A second click or a reload finds the ticket used. One that failed leaves it free."""
            ticket = answers.cleaned_data["ticket"]
            use, is_first = _use_ticket(f"{ticket['id']}:{row.pk}")
            if reports and not is_first and timezone.now() < use.created_at + REPORT_REPEATS_FOR:
                return str(run(self, row, **answers.get_arguments()))
            if not is_first:
                raise Repeated("This confirmation has been carried out already.")
            row, shown = self.reload(request, row), ticket["shown"].get(str(row.pk))
            has_changed = form.describe(row, self.describe(row)) != shown
            skip_if(has_changed, f"It has changed since you were asked. Then it was: {shown}.")
            outcome = run(self, row, **answers.get_arguments())
            if not isinstance(outcome, Done):
                outcome = Done(outcome or "", [(row, _list_answers(title, answers))])
            for changed, line in outcome.history:
                _audit(request, changed, CHANGE, line)
            return outcome.message

        @admin.action(description=title, permissions=[permission])
        @wraps(run)
        def action(
            self: OperatorAdmin, request: HttpRequest, selected: QuerySet[Any]
        ) -> HttpResponse | None:
            rows = {row: form.describe(row, self.describe(row)) for row in selected[: most + 1]}
            if not 0 < len(rows) <= most:
                self.message_user(request, f"{title}: select {most} at most.", messages.ERROR)
                return None
            answers = form(rows, request.POST if "confirmed" in request.POST else None)
            outcomes, refusals = [], []
            for row, name in rows.items() if answers.is_valid() else ():
                try:
                    outcomes.append((row, name, run_once(self, request, row, answers)))
                except (NothingToDo, *REFUSALS) as error:
                    refusals.append((name, error))
            _tell_of_refusals(self, request, answers, refusals)
            if not answers.is_valid():
                page = {"warning": warning, "form": answers, "action": run.__name__, "rows": rows}
                return _show(self, request, "confirm_operation", title, **page)
            if reports and outcomes:
                return _show(self, request, "operation_report", title, outcomes=outcomes)
            if outcomes:
                count = f" for {len(outcomes)} of {len(rows)}" if len(rows) > 1 else ""
                notes = dict.fromkeys(note for _, _, note in outcomes if note)
                text = " ".join([f"{title}: done{count}.", *notes])
                self.message_user(request, text, messages.SUCCESS)
            [first, *others] = rows
            is_gone = not self.model.objects.filter(pk=first.pk).exists()
            return None if others or is_gone else _go_to(self, first.pk)

        vars(action)["suits"] = suits
        return action

    return decorate


class CreatingAdmin(ReadOnly, OperatorAdmin):
    """Its rows are added by the function that the API calls too, and never saved from a form."""

    add_form: ClassVar[type[Confirmation]]
    create: Callable[..., Model]

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.has_perm(f"games.add_{self.opts.model_name}")

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        answers, title = self.add_form({}, request.POST or None), f"Add a {self.opts.verbose_name}"
        if answers.is_valid():
            try:
                return _go_to(self, self._create_once(request, answers))
            except REFUSALS as error:
                show_refusal(answers, error)
        return _show(self, request, "confirm_operation", title, form=answers)

    @transaction.atomic
    def _create_once(self, request: HttpRequest, answers: Confirmation) -> object:
        use, is_first = _use_ticket(answers.cleaned_data["ticket"]["id"])
        if is_first:
            row = self.create(**answers.get_arguments())
            use.created_pk = row.pk
            use.save()
            _audit(request, row, ADDITION, _list_answers("Add", answers))
        return use.created_pk


def _tell_of_refusals(
    site: OperatorAdmin,
    request: HttpRequest,
    answers: Confirmation,
    refusals: Sequence[tuple[str, Exception]],
) -> None:
    """If what was typed has had no effect, they go onto the form, which then comes back."""
    unchanged = [error for _, error in refusals if not isinstance(error, Repeated)]
    comes_back = answers.visible_fields() and len(unchanged) == len(answers.rows)
    for name, error in refusals:
        text = f"{name}: nothing changed. {word_refusal(error)}"
        if comes_back and isinstance(error, NothingToDo):
            answers.add_error(None, text)
        elif comes_back:
            show_refusal(answers, error)
        else:
            level = messages.WARNING if isinstance(error, NothingToDo) else messages.ERROR
            site.message_user(request, text, level)


def _use_ticket(name: str) -> tuple[IdempotencyKey, bool]:
    return IdempotencyKey.objects.get_or_create(digest=IdempotencyKey.hash(name))


def _list_answers(title: str, form: Confirmation) -> str:
    facts = [title]
    for name in form.audited:
        answer = form.cleaned_data[name]
        facts.append(f"{name}: {' '.join(answer) if isinstance(answer, list) else answer}")
    return ", ".join(facts)


def _audit(request: HttpRequest, row: Model, flag: int, line: str) -> None:
    """The row is named by its key, since a player's id or name must not outlive their erasure."""
    LogEntry.objects.create(
        user_id=request.user.pk or 0,
        content_type=ContentType.objects.get_for_model(row),
        object_id=str(row.pk),
        object_repr=f"{row._meta.verbose_name} {getattr(row, 'public_id', row.pk)}",
        action_flag=flag,
        change_message=line,
    )


def _show(
    site: OperatorAdmin, request: HttpRequest, template: str, title: str, **page: object
) -> HttpResponse:
    context = site.admin_site.each_context(request) | {"title": title, "opts": site.opts}
    return TemplateResponse(request, f"admin/{template}.html", context | page)


def _go_to(site: OperatorAdmin, pk: object) -> HttpResponse:
    return redirect(f"admin:games_{site.opts.model_name}_change", pk)
