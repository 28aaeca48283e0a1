"""Starting a game of a scenario."""

from games.accounts.callers import Caller
from games.models import Game, Scenario
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.shapes.options import Options
from games.rulebook.checks import check_setup
from games.scenarios.campaigns import require_unlocked
from games.scenarios.keeping import deal, find_scenario
from games.scenarios.shapes import ScenarioInput
from games.tables.creating import NewTable, Sitter, open_own_table


def start_scenario(caller: Caller, slug: str) -> shapes.Game:
    def create() -> Replayed:
        stored = find_scenario(caller, slug)
        require_unlocked(caller.me, stored)
        return _open(caller, stored)

    return present_game(change_once(caller, create, "start_scenario", slug), caller)


def _open(caller: Caller, stored: Scenario) -> Replayed:
    scenario = ScenarioInput.read(stored.definition)
    check_setup(caller.app, scenario.setup)
    row = Game(app=caller.app, creator=caller.me, **dict(Options(running_scores=True)))
    row.scenario, row.hints = stored.copy_terms(), scenario.hints
    sitters = [Sitter(caller.me), *(Sitter(bot=bot) for bot in scenario.bots)]
    return open_own_table(caller, NewTable(row, sitters, deal(caller.app, scenario)))
