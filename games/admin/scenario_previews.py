"""What the editor shows of a scenario while it is being made: its board, and its stars' reach."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple, TypeVar

from django.template.defaultfilters import pluralize

from engine.board import lay_board
from engine.bots.search import OutOfTime
from engine.formats.actions import describe_action
from engine.formats.starts import can_hold_settlement, describe_tiles
from engine.hexes import NAMES, name_all
from games.admin.refusals import REFUSALS
from games.admin.scenario_form import ScenarioForm
from games.models import App
from games.rulebook.checks import check_setup
from games.rulebook.setups import SetupInput
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.process_pool import ProcessPool
from games.scenarios import rehearsals
from games.scenarios.keeping import deal, is_puzzle
from games.scenarios.rehearsals import Rehearsal
from games.scenarios.shapes import ScenarioInput

T = TypeVar("T")

CPU_SECONDS = 3
TRIAL_GAMES = 6

# However many designers are at work, they take one of a web process's threads and one core.
_POOL = ProcessPool(1, niceness=10)
_JOBS = ConcurrencyLimit(1)


class Busy(Exception):
    """Another job is running. The page asks again."""


class Verdict(NamedTuple):
    # Only `reached` and `impossible` are certain.
    kind: Literal["reached", "impossible", "not_found", "no_stars"]
    text: str


def run_aside(job: Callable[[OutOfTime], T]) -> T:
    with _JOBS.try_acquire() as has_room:
        if not has_room:
            raise Busy
        return _POOL.run(job, CPU_SECONDS).value


def preview(form: ScenarioForm) -> dict[str, Any]:
    """The board is shown even if the position on it is refused, so that it can be put right."""
    form.check_game_only()
    shown: dict[str, Any] = {"board": None}
    try:
        check_setup(form.app, setup := form.read_board().setup)
        shown["board"] = _describe_board(setup)
        if not form.errors:
            check_setup(form.app, (scenario := form.read_game()).setup)
            deal(form.app, scenario)
            if "search" in form.data:
                shown["reach"] = _describe_reach(form.app, scenario)
    except REFUSALS as error:
        form.refuse(error)
    return shown | {"faults": form.list_faults()}


def _describe_board(setup: SetupInput) -> dict[str, Any] | None:
    """With the hexes that have `room` for a settlement. A board that is drawn has no picture."""
    if not setup.sections:
        return None
    board = lay_board(tuple(section.to_section() for section in setup.sections), setup.rules)
    return {
        "board": board.rows,
        "locations": describe_tiles(board.locations, board),
        "spaces": name_all(board.nomad_spaces),
        "room": [name for hex_, name in NAMES.items() if can_hold_settlement(board, hex_)],
    }


def _describe_reach(app: App, scenario: ScenarioInput) -> dict[str, Any]:
    """The most gold that was found, how it was found, and what that means for three stars."""
    found = _rehearse(app, scenario.model_dump_json(include={"name", "bots", "setup", "turns"}))
    return {
        "gold": max((outcome.gold for outcome in found.outcomes), default=None),
        "actions": [describe_action(a) for a in found.solution.actions] if found.solution else [],
        "finding": _tell_finding(found),
        "verdict": _judge(scenario, found)._asdict(),
    }


@lru_cache(maxsize=64)
def _rehearse(app: App, game: str) -> Rehearsal:
    """It is remembered, so that trying other stars needs no new search."""
    scenario = ScenarioInput.model_validate_json(game)
    if is_puzzle(scenario, setup := deal(app, scenario)):
        return run_aside(partial(rehearsals.search_turn, setup))
    deals = [deal(app, scenario) for _ in range(TRIAL_GAMES)]
    return run_aside(partial(rehearsals.play_games, deals, scenario.bots))


def _tell_finding(found: Rehearsal) -> str:
    golds = sorted(outcome.gold for outcome in found.outcomes)
    if not golds:
        return "No best turn was found, since the turn draws a card that you have not chosen."
    if found.solution and found.solution.complete:
        return f"The best turn earns {golds[-1]} gold. Every way to play it was tried."
    if found.solution:
        tried = f"{found.solution.positions:,} positions were tried, which is not every way to play"
        return f"The best turn that was found earns {golds[-1]} gold. {tried}."
    spread = " to ".join(map(str, sorted({golds[0], golds[-1]})))
    hurried = " The bots ran out of time to think." * found.was_hurried
    return (
        f"In {len(golds)} trial game{pluralize(golds)}, bots earned {spread} gold in the player's "
        f"seat.{hurried} To see a best turn, set one turn and leave nothing in it to chance."
    )


def _judge(scenario: ScenarioInput, found: Rehearsal) -> Verdict:
    if not scenario.stars:
        return Verdict("no_stars", "It has no stars to earn yet.")
    needed = scenario.stars[-1]
    enough = [outcome for outcome in found.outcomes if outcome.gold >= needed]
    if any(outcome.is_first or not scenario.must_win for outcome in enough):
        if found.solution:
            return Verdict("reached", "Three stars can be reached.")
        return Verdict("reached", "A bot reached three stars. Another deal may not allow them.")
    if found.solution and found.solution.complete and not enough:
        return Verdict("impossible", f"Three stars can't be reached: they need {needed} gold.")
    why = "what earned enough gold did not finish first" if enough else f"they need {needed} gold"
    return Verdict(
        "not_found", f"No way to three stars was found: {why}. That is no proof that there is none."
    )
