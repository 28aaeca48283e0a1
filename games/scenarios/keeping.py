"""Storing, reading and deleting an app's scenarios."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from engine.formats.actions import describe_action
from engine.game import start_game
from engine.puzzles import solve
from engine.setup import Setup
from games.accounts.access import not_found
from games.accounts.callers import Caller, lock_app
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, read_cursor, write_cursor
from games.models import App, Scenario
from games.models.scenarios import LAST
from games.rulebook.checks import check_setup
from games.rulebook.setups import draw_setup
from games.scenarios import shapes
from games.scenarios.campaigns import check_campaign, load_progress

TUTORIAL = Path(__file__).with_name("tutorial.json")


def put_scenario(app: App, slug: str, request: shapes.ScenarioInput) -> tuple[Scenario, bool]:
    """Create or replace a scenario, and say whether it is new."""
    [stored] = store_scenarios(app, [prepare_scenario(app, slug, request)])
    return stored


def prepare_scenario(app: App, slug: str, request: shapes.ScenarioInput) -> Scenario:
    """A checked row for `store_scenarios`. Solving it can take seconds, so hold no lock."""
    slug = shapes.ScenarioPath.read({"slug": slug}).slug
    check_setup(app, request.setup)
    definition = request.model_dump(mode="json", exclude_none=True)
    solution = _find_solution(request, deal(app, request))
    return Scenario(app=app, slug=slug, definition=definition, solution=solution)


@transaction.atomic
def store_scenarios(
    app: App, prepared: Sequence[Scenario], deleted: Collection[str] = ()
) -> list[tuple[Scenario, bool]]:
    """Make all of these changes or none. Gives each stored row, and whether it is new."""
    lock_app(app)
    check_campaign(app, {row.slug: row.requires for row in prepared}, deleted)
    app.scenarios.filter(slug__in=deleted).delete()
    return [_store(app, row) for row in prepared]


def add_tutorial(app: App) -> None:
    for slug, definition in json.loads(TUTORIAL.read_bytes()).items():
        put_scenario(app, slug, shapes.ScenarioInput.read(definition))


def deal(app: App, scenario: shapes.ScenarioInput) -> Setup:
    return draw_setup(app, scenario.setup, 1 + len(scenario.bots))._replace(turns=scenario.turns)


def is_puzzle(request: shapes.ScenarioInput, setup: Setup) -> bool:
    """Whether it has one turn and leaves nothing to chance, so that it has a best turn."""
    given = request.setup
    is_fixed = given.cards and (given.preset or (given.sections and given.goals))
    if request.turns != 1 or not is_fixed:
        return False
    return start_game(setup).position.board.nomad_spaces.bit_count() <= len(setup.nomads)


def delete_scenario(caller: Caller, slug: str) -> None:
    store_scenarios(caller.app, [], deleted=[find_scenario(caller, slug).slug])


def select_scenarios(caller: Caller) -> QuerySet[Scenario]:
    """Those that the caller may know of."""
    return caller.app.scenarios.all() if caller.is_app else caller.app.scenarios.filter(draft=False)


def find_scenario(caller: Caller, slug: str) -> Scenario:
    slug = shapes.ScenarioPath.read({"slug": slug}).slug
    if row := select_scenarios(caller).filter(slug=slug).first():
        return row
    raise not_found("scenario")


def get_scenario(caller: Caller, slug: str, languages: Sequence[str]) -> shapes.Scenario:
    return _present_all(caller, [find_scenario(caller, slug)], languages)[0]


def list_scenarios(
    caller: Caller, query: PageQuery, languages: Sequence[str]
) -> Slice[shapes.Scenario]:
    rows = select_scenarios(caller)
    select_all = rows.all
    if query.cursor is not None:
        place, sequence, pk = read_cursor(query.cursor, "scenario", LAST + 1, LAST + 1, 2**63)
        is_later = Q(sequence__gt=sequence) | Q(sequence=sequence, pk__gt=pk)
        rows = rows.alias(place=Coalesce("position", LAST))
        rows = rows.filter(Q(place__gt=place) | Q(is_later, place=place))
    found = list(rows[: query.limit + 1])
    page = found[: query.limit]
    cursors = [
        write_cursor("scenario", LAST if r.position is None else r.position, r.sequence, r.pk)
        for r in page
    ]
    return Slice(_present_all(caller, page, languages), cursors, len(found) > len(page), select_all)


def _store(app: App, row: Scenario) -> tuple[Scenario, bool]:
    check_quota(app.scenarios.exclude(slug=row.slug), "scenarios", settings.KINGDOM_MAX_SCENARIOS)
    repeated = {name: row.definition.get(name) for name in ("draft", "position")}
    fields = {"definition": row.definition, "solution": row.solution} | repeated
    return app.scenarios.update_or_create(slug=row.slug, defaults=fields)


def _find_solution(request: shapes.ScenarioInput, setup: Setup) -> dict[str, Any] | None:
    if not is_puzzle(request, setup):
        return None
    found = solve(start_game(setup))
    actions = [describe_action(action) for action in found.actions]
    return found._asdict() | {"actions": actions} if actions else None


def _present_all(
    caller: Caller, rows: Sequence[Scenario], languages: Sequence[str]
) -> list[shapes.Scenario]:
    own = caller.player.bests.filter(slug__in=[row.slug for row in rows]) if caller.player else ()
    bests = {best.slug: {"gold": best.gold, "stars": best.stars} for best in own}
    progress = load_progress(caller.player, rows)
    return [
        shapes.Scenario.model_validate(
            {"turns": None, "stars": None, "must_win": False, "hints": True}
            | row.definition
            | _choose_words(row.definition, languages)
            | {"slug": row.slug, "best": bests.get(row.slug)}
            | {"draft": row.draft, "position": row.position}
            | {"requires": row.requires if caller.is_app else progress.list_required(row.requires)}
            | {"locked": not caller.is_app and bool(progress.list_missing(row.requires))}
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
