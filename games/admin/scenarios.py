"""The list of scenarios, their editor, and the page on which a designer tries one."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from games.accounts.callers import lock_app
from games.admin.operations import CreatingAdmin, operation, skip_if
from games.admin.refusals import REFUSALS, word_refusal
from games.admin.scenario_form import ScenarioForm
from games.admin.scenario_previews import Busy, preview
from games.admin.scenario_trials import play_on
from games.common.errors import Code, Problem
from games.models import App, Scenario
from games.rulebook.catalogue import get_rules
from games.scenarios.keeping import store_scenarios

_TEMPLATES = "admin/games/scenario"


@admin.register(Scenario)
class ScenarioAdmin(CreatingAdmin):
    list_display = (
        "title", "slug", "app", "state", "position", "requires", "stars", "best_gold", "trial",
    )  # fmt: skip
    fields = (*list_display, "created_at", "definition")
    list_filter = ("draft", "app")
    list_select_related = ("app",)
    search_fields = ("slug", "definition__name", "app__slug__exact")
    search_help_text = "Part of a scenario's name or id, or an app's id in full."
    sortable_by = ()
    actions = ("publish", "delete_draft")

    def get_ordering(self, request: HttpRequest) -> Any:
        return ("app_id", *(self.opts.ordering or ()))

    def describe(self, row: Scenario) -> str:
        return f"The {'draft' if row.draft else 'scenario'} {row} of the app {row.app}"

    @admin.display(description="name")
    def title(self, row: Scenario) -> Any:
        return row.definition["name"]

    def state(self, row: Scenario) -> str:
        return "Draft" if row.draft else "Published"

    def requires(self, row: Scenario) -> str | None:
        return ", ".join(row.requires) or None

    def stars(self, row: Scenario) -> str | None:
        return ", ".join(map(str, row.definition.get("stars", ()))) or None

    def best_gold(self, row: Scenario) -> str | None:
        found = row.solution
        return f"{found['gold']}{'' if found['complete'] else ' or more'}" if found else None

    def trial(self, row: Scenario) -> str:
        return format_html('<a href="{}">Try it</a>', _find_url("try", row.pk))

    @operation("Publish", "Players see it from now on.", suits=lambda row: row.draft)
    def publish(self, row: Scenario) -> None:
        lock_app(row.app)
        row.refresh_from_db()
        skip_if(not row.draft, "It is published already.")
        row.definition["draft"] = False
        store_scenarios(row.app, [row])

    @operation("Delete the draft", "There is no way back.", suits=lambda row: row.draft)
    def delete_draft(self, row: Scenario) -> None:
        drafts = lock_app(row.app).scenarios.filter(draft=True)
        skip_if(not drafts.filter(pk=row.pk).exists(), "Only a draft can be deleted here.")
        store_scenarios(row.app, [], deleted=[row.slug])

    def get_urls(self) -> list[Any]:
        views: dict[str, tuple[str, Callable[..., HttpResponse]]] = {
            "preview": ("preview/", require_POST(self.preview_view)),
            "try": ("<int:pk>/try/", self.trial_view),
        }
        own = [
            path(route, self.admin_site.admin_view(view), name=f"games_scenario_{name}")
            for name, (route, view) in views.items()
        ]
        return [*own, *super().get_urls()]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The app comes first, since it decides the expansions and what can be required."""
        if not self.has_add_permission(request):
            raise PermissionDenied
        apps = App.objects.order_by("slug")
        if app := _find_app(request) or (apps.count() == 1 and apps.get()):
            return self._edit(request, ScenarioForm(app, None, request.POST or None))
        return self._show(request, "choose_app", title="Add a scenario", apps=apps)

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if self.has_operate_permission(request):
            if row := self.get_object(request, object_id):
                return self._edit(request, ScenarioForm(row.app, row, request.POST or None))
            if request.POST and (app := _find_app(request)):
                form = ScenarioForm(app, None, request.POST)
                form.add_error(None, "It was deleted meanwhile. Save it again to add it anew.")
                return self._edit(request, form)
        return super().change_view(request, object_id, *args, **kwargs)

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        """The board of a form that is not saved, its faults, and with `search` its best gold."""
        if not (self.has_add_permission(request) or self.has_operate_permission(request)):
            raise PermissionDenied
        if not (app := _find_app(request)):
            raise Http404
        rows = app.scenarios.filter(slug=request.GET.get("scenario", "").replace("\0", ""))
        return _answer(preview, ScenarioForm(app, rows.first(), request.POST))

    def trial_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (row := self.get_object(request, str(pk))):
            raise Http404
        if request.method == "POST":
            return _answer(play_on, row, request.POST)
        rules = get_rules(App(expansions=row.definition["setup"].get("expansions")), "en")
        facts = {"scenario": row.definition, "rules": rules.model_dump(mode="json")}
        return self._show(request, "trial", row=row, facts=facts)

    def create(self, prepared: Scenario) -> Scenario:
        if lock_app(prepared.app).scenarios.filter(slug=prepared.slug).exists():
            detail = "The app has a scenario with this slug."
            raise Problem(Code.INVALID_REQUEST, detail, pointer="/slug")
        [(row, _)] = store_scenarios(prepared.app, [prepared])
        return row

    def _edit(self, request: HttpRequest, form: ScenarioForm) -> HttpResponse:
        if form.is_valid():
            try:
                pk = self._save(request, form)
            except REFUSALS as error:
                form.refuse(error)
            else:
                if "try" in request.POST:
                    return redirect(_find_url("try", pk))
                self.message_user(request, "The scenario is saved.", messages.SUCCESS)
                return redirect(_find_url("change", pk))
        row, parts = form.row, ("sections", "goals", "bots", "stars", "start", "texts")
        return self._show(
            request,
            "editor",
            title=self.title(row) if row else "Add a scenario",
            form=form,
            row=row,
            may_add=self.has_add_permission(request),
            rows={part: form.list_rows(part) for part in parts},
            faults=form.list_faults(),
            rules=form.rules.model_dump(mode="json"),
        )

    def _save(self, request: HttpRequest, form: ScenarioForm) -> object:
        row = form.row
        form.prepare(row.slug if row else form.cleaned_data["slug"])
        if row is None:
            return self._create_once(request, form)
        with transaction.atomic():
            stored = lock_app(row.app).scenarios.filter(pk=row.pk).first()
            if not stored or stored.definition != row.definition:
                detail = "It changed while it was being saved. Save it again."
                raise Problem(Code.STALE_VERSION, detail)
            store_scenarios(row.app, [form.prepared])
            self.log_change(request, row, "Edit")
        return row.pk

    def _show(self, request: HttpRequest, template: str, **page: object) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"opts": self.opts} | page
        return TemplateResponse(request, f"{_TEMPLATES}/{template}.html", context)


def _find_url(view: str, pk: object) -> str:
    return reverse(f"admin:games_scenario_{view}", args=[pk])


def _find_app(request: HttpRequest) -> App | None:
    slug = request.POST.get("app") or request.GET.get("app", "")
    return App.objects.filter(slug=slug.replace("\0", "")).first()


def _answer(work: Callable[..., dict[str, Any]], *arguments: object) -> HttpResponse:
    """For the pages' scripts."""
    try:
        return JsonResponse(work(*arguments))
    except Busy:
        return JsonResponse({"busy": True}, status=HTTPStatus.ACCEPTED)
    except (TimeoutError, BrokenExecutor):
        return JsonResponse({"failure": "The server gave up, since this took too long."})
    except REFUSALS as error:
        return JsonResponse({"failure": word_refusal(error)})
    except ValidationError as error:
        return JsonResponse({"failure": " ".join(error.messages)})
