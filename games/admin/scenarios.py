from typing import Any

from django import forms
from django.contrib import admin

from games.admin.forms import EditForm, InApp, JsonField, ListField, RequestForm, ask_bots
from games.admin.operations import CreatingAdmin, operation
from games.common.errors import Code, Problem
from games.models import App, Scenario
from games.scenarios.keeping import put_scenario
from games.scenarios.shapes import ScenarioInput


class StarsField(ListField):
    def to_python(self, value: Any) -> Any:
        return [forms.IntegerField().clean(gold) for gold in super().to_python(value)] or None


class ScenarioForm(RequestForm):
    shape = ScenarioInput
    name = forms.CharField()
    bots = ask_bots()
    turns = forms.IntegerField(required=False, help_text="If this is empty, it is a whole game.")
    stars = StarsField(required=False, help_text="The gold for each star, such as 3, 5, 6.")
    setup = JsonField(required=False, help_text='For example, {"preset": "first_game"}')
    texts = JsonField(required=False, help_text='For example, {"en": "Build on grass."}')


class NewScenarioForm(ScenarioForm, InApp):
    slug = forms.SlugField(help_text="Its id for clients.")
    field_order = ("app", "slug")


class EditScenarioForm(ScenarioForm, EditForm):
    def load(self, row: Scenario) -> dict[str, Any]:
        return dict(row.definition)


@admin.register(Scenario)
class ScenarioAdmin(CreatingAdmin):
    list_display = ("slug", "title", "app", "created_at")
    fields = (*list_display, "best_gold", "definition")
    list_select_related = ("app",)
    search_fields = ("slug", "app__slug__exact")
    search_help_text = "Part of a scenario's id, or an app's id in full."
    sortable_by = ()
    add_form = NewScenarioForm
    actions = ("edit",)

    def describe(self, row: Scenario) -> str:
        return f"The scenario {row} of the app {row.app}"

    def title(self, row: Scenario) -> Any:
        return row.definition["name"]

    def best_gold(self, row: Scenario) -> Any:
        return row.solution and row.solution["gold"]

    def create(self, app: App, slug: str, request: ScenarioInput) -> Scenario:
        scenario, is_new = put_scenario(app, slug, request)
        if not is_new:
            raise Problem(Code.INVALID_REQUEST, "The app has this scenario.", pointer="/slug")
        return scenario

    @operation("Edit", "Its old games stay as they are.", form=EditScenarioForm, most=1)
    def edit(self, row: Scenario, request: ScenarioInput) -> None:
        put_scenario(row.app, row.slug, request)
