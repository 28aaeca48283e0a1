"""Storing, reading and deleting an app's scenarios."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from engine.formats.actions import describe_action
from engine.game import start_game
from engine.puzzles import solve
from engine.setup import Setup
from games.accounts.access import not_found
from games.accounts.callers import Caller, lock_app
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.models import App, Scenario
from games.rulebook.checks import check_setup
from games.rulebook.setups import draw_setup
from games.scenarios import shapes

TUTORIAL = Path(__file__).with_name("tutorial.json")


def put_scenario(app: App, slug: str, request: shapes.ScenarioInput) -> tuple[Scenario, bool]:
    """Create or replace a scenario, and say whether it is new."""
    slug = shapes.ScenarioPath.read({"slug": slug}).slug
    check_setup(app, request.setup)
    fields = {
        "definition": request.model_dump(mode="json", exclude_none=True),
        "solution": _find_solution(request, deal(app, request)),
    }
    with transaction.atomic():
        others = lock_app(app).scenarios.exclude(slug=slug)
        check_quota(others, "scenarios", settings.KINGDOM_MAX_SCENARIOS)
        return app.scenarios.update_or_create(slug=slug, defaults=fields)


def add_tutorial(app: App) -> None:
    for slug, definition in json.loads(TUTORIAL.read_bytes()).items():
        put_scenario(app, slug, shapes.ScenarioInput.read(definition))


def deal(app: App, scenario: shapes.ScenarioInput) -> Setup:
    return draw_setup(app, scenario.setup, 1 + len(scenario.bots))._replace(turns=scenario.turns)


def delete_scenario(caller: Caller, slug: str) -> None:
    find_scenario(caller, slug).delete()


def find_scenario(caller: Caller, slug: str) -> Scenario:
    slug = shapes.ScenarioPath.read({"slug": slug}).slug
    if row := caller.app.scenarios.filter(slug=slug).first():
        return row
    raise not_found("scenario")


def get_scenario(caller: Caller, slug: str, languages: Sequence[str]) -> shapes.Scenario:
    return _present_all(caller, [find_scenario(caller, slug)], languages)[0]


def list_scenarios(
    caller: Caller, query: PageQuery, languages: Sequence[str]
) -> Slice[shapes.Scenario]:
    page: Slice[Any] = slice_by_pk(caller.app.scenarios.all(), query, oldest_first=True)
    return replace(page, items=_present_all(caller, page.items, languages))


def _find_solution(request: shapes.ScenarioInput, setup: Setup) -> dict[str, Any] | None:
    """Search for the best turn, if the scenario has one turn and leaves nothing to chance."""
    given = request.setup
    if request.turns != 1 or not (
        given.cards and (given.preset or (given.sections and given.goals))
    ):
        return None
    state = start_game(setup)
    if state.position.board.nomad_spaces.bit_count() > len(setup.nomads):
        return None
    found = solve(state)
    actions = [describe_action(action) for action in found.actions]
    return found._asdict() | {"actions": actions} if actions else None


def _present_all(
    caller: Caller, rows: Sequence[Scenario], languages: Sequence[str]
) -> list[shapes.Scenario]:
    own = caller.player.bests.filter(slug__in=[row.slug for row in rows]) if caller.player else ()
    bests = {best.slug: {"gold": best.gold, "stars": best.stars} for best in own}
    return [
        shapes.Scenario.model_validate(
            {"turns": None, "stars": None}
            | row.definition
            | _choose_words(row.definition, languages)
            | {"slug": row.slug, "best": bests.get(row.slug)}
            | {"solution": row.solution if caller.is_app else None}
        )
        for row in rows
    ]


def _choose_words(definition: dict[str, Any], languages: Sequence[str]) -> dict[str, Any]:
    texts = {words["language"]: {"name": None} | words for words in definition["texts"]}
    wanted = [tag for language in languages for tag in (language, language.partition("-")[0])]
    chosen: Any = next((texts[tag] for tag in (*wanted, *texts) if tag in texts), {})
    is_wanted = chosen.get("language") in wanted
    name = (is_wanted and chosen["name"]) or definition["name"]
    return {"name": name, "text": chosen.get("text"), "texts": list(texts.values())}
