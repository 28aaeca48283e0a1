"""Telling whether a game that was played offline was a game of the scenario that it names."""

from engine.errors import Refusal
from engine.formats.fields import Field
from engine.formats.setups import read_setup
from engine.state import State
from games.accounts.callers import Caller
from games.models import Scenario
from games.scenarios.keeping import select_scenarios
from games.scenarios.shapes import ScenarioInput


def recognise_scenario(caller: Caller, slug: str | None, state: State) -> Scenario | None:
    """The scenario, if `LocalGame.from_scenario` would set up this game from the game's seed."""
    stored = select_scenarios(caller).filter(slug=slug).first() if slug else None
    if stored is None:
        return None
    scenario, setup, table = ScenarioInput.read(stored.definition), state.setup, state.table
    if table.first_seat != 0 or [seat.bot for seat in table.seats[1:]] != scenario.bots:
        return None
    try:
        requested = Field(scenario.setup.to_json())
        expected = read_setup(requested, setup.seats, setup.seed, setup.rules_version)
    except Refusal:
        # The device's rules are older, and lack a part that the scenario has.
        return None
    return stored if expected._replace(turns=scenario.turns) == setup else None
