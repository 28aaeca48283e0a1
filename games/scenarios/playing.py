"""Starting a game of a scenario."""

from contextlib import suppress
from functools import partial

from engine.names import Status
from games.accounts.callers import Caller
from games.models import Game
from games.play.locking import lock_game
from games.play.presenting import present_game
from games.play.repeats import change_once
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.shapes.options import Options
from games.rulebook.checks import check_setup
from games.scenarios.campaigns import require_unlocked
from games.scenarios.keeping import deal, find_scenario
from games.scenarios.shapes import ScenarioInput
from games.tables import quotas
from games.tables.creating import NewTable, Sitter, open_own_table


def start_scenario(caller: Caller, slug: str) -> shapes.Game:
    """The new game replaces the player's unfinished game of the scenario."""
    started = change_once(caller, partial(_create, caller, slug), "start_scenario", slug)
    # Games are locked before players, so this can't be in the same transaction. Of several
    # starts at once, the last one then sees all of the others.
    for old in quotas.list_replaced(caller.me, started.game):
        with suppress(Game.DoesNotExist), lock_game(old) as journal:
            if journal.game.status == Status.ACTIVE:
                journal.abort(caller.actor)
    return present_game(started, caller)


def _create(caller: Caller, slug: str) -> Replayed:
    stored = find_scenario(caller, slug)
    require_unlocked(caller.me, stored)
    scenario = ScenarioInput.read(stored.definition)
    check_setup(caller.app, scenario.setup)
    row = Game(app=caller.app, creator=caller.me, **dict(Options(running_scores=True)))
    stored.mark(row)
    sitters = [Sitter(caller.me), *(Sitter(bot=bot) for bot in scenario.bots)]
    return open_own_table(caller, NewTable(row, sitters, deal(caller.app, scenario)))
