"""The scenarios in a document."""

from collections.abc import Sequence
from typing import Any

from games.common.batches import BATCH
from games.common.errors import Problem
from games.configuration.pointing import move, pointing_at
from games.configuration.shapes import NamedScenarioInput
from games.models import App, Scenario, ScenarioBest
from games.rulebook.checks import check_setup
from games.scenarios import keeping
from games.scenarios.shapes import ScenarioInput

# A solution holds for as long as these stay the same.
_PUZZLE = ("bots", "setup", "turns")


def describe_scenarios(app: App) -> list[dict[str, Any]]:
    return [{"slug": row.slug} | _read_definition(row) for row in app.scenarios.all()]


def prepare_scenarios(
    app: App, scenarios: Sequence[NamedScenarioInput], *, solve: bool
) -> list[Scenario]:
    """A checked row for each. Solving takes seconds, so hold no lock."""
    stored, prepared = {row.slug: row for row in app.scenarios.all()}, []
    for index, scenario in enumerate(scenarios):
        with pointing_at(f"/scenarios/{index}", f"The scenario {scenario.slug}"):
            prepared.append(_prepare(app, scenario, stored.get(scenario.slug), solve=solve))
    return prepared


def match_scenarios(app: App, prepared: Sequence[Scenario]) -> set[str]:
    """Gives the slugs of those that it deleted although they have results."""
    stored = {row.slug: _read_definition(row) for row in app.scenarios.all()}
    slugs = [row.slug for row in prepared]
    deleted = stored.keys() - slugs
    app.scenarios.filter(slug__in=deleted).delete()
    try:
        keeping.store_scenarios(app, [r for r in prepared if r.definition != stored.get(r.slug)])
    except Problem as problem:
        slug = problem.params.get("scenario")
        at = f"/scenarios/{slugs.index(str(slug))}" if slug in slugs else "/scenarios"
        raise move(problem, at, problem.detail) from None
    _put_in_order(app, slugs)
    results = ScenarioBest.objects.filter(player__app=app, slug__in=deleted)
    return set(results.values_list("slug", flat=True).distinct())


def _prepare(
    app: App, scenario: NamedScenarioInput, stored: Scenario | None, *, solve: bool
) -> Scenario:
    request = ScenarioInput.model_construct(**{k: v for k, v in scenario if k != "slug"})
    definition, earlier = _write_definition(request), _read_definition(stored) if stored else {}
    if solve and any(definition.get(name) != earlier.get(name) for name in _PUZZLE):
        return keeping.prepare_scenario(app, scenario.slug, request)
    if definition != earlier:
        check_setup(app, request.setup)
        keeping.deal(app, request)
    solution = stored.solution if stored else None
    return Scenario(app=app, slug=scenario.slug, definition=definition, solution=solution)


def _put_in_order(app: App, slugs: Sequence[str]) -> None:
    """This decides between those of the same position."""
    pks = dict(app.scenarios.values_list("slug", "pk"))
    numbered = [Scenario(pk=pks[slug], sequence=number) for number, slug in enumerate(slugs)]
    Scenario.objects.bulk_update(numbered, ["sequence"], batch_size=BATCH)


def _read_definition(row: Scenario) -> dict[str, Any]:
    """With the defaults of any fields that are newer than the row."""
    return _write_definition(ScenarioInput.read(row.definition))


def _write_definition(scenario: ScenarioInput) -> dict[str, Any]:
    return scenario.model_dump(mode="json", exclude_none=True)
