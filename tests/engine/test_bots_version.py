"""A challenge's entrants must all meet the same bots, so a change of play needs a new version.

After such a change, raise `BOTS_VERSION`, and record the new version's games with
`python -m tests.engine.test_bots_version`. Never change the games of a released version.
"""

import json
from random import Random

import pytest

from engine.bots import BOTS_VERSION, BotLevel, finish_turn
from engine.game import apply, begin
from engine.hexes import NAMES
from engine.names import EntryType
from engine.rulesets import get_ruleset
from engine.setup import Setup, draw_goals, draw_sections
from engine.state import Entry
from tests.support.reference import ROOT

RECORDED = ROOT / "tests/data" / f"bots-{BOTS_VERSION}.json"
# A game's place in this list is its seed, so a new level goes last.
LEVELS = dict.fromkeys(["random", "easy", "medium", "hard", "expert", "master", *BotLevel])
GAMES = [f"{level}{expansion}" for level in LEVELS for expansion in ("", " nomads")]


def play(name):
    """The level's turns in a whole game against `easy`, a line for each."""
    level, *expansions = name.split()
    seed, rules = bytes([GAMES.index(name)]) * 32, get_ruleset(1, tuple(expansions))
    sections, goals = draw_sections(seed, rules), draw_goals(seed, rules=rules)
    state, turns = begin(Setup(2, sections, goals, seed, expansions=tuple(expansions))), []
    for kind, seat in [(EntryType.JOINED, 0), (EntryType.JOINED, 1), (EntryType.STARTED, 0)]:
        state = apply(state, Entry(kind, seat))
    while state.position.terrain:
        is_own = state.position.seat == 1
        chance = Random(f"scripted:{state.turn.number}")
        entries = finish_turn(state, BotLevel(level if is_own else "easy"), chance)
        for entry in entries:
            state = apply(state, entry)
        if is_own:
            parts = [(e.tile, NAMES.get(e.origin), NAMES.get(e.target)) for e in entries[:-1]]
            turns.append(" ".join("-".join(filter(None, part)) for part in parts))
    return turns


@pytest.mark.parametrize("name", GAMES)
def test_each_level_plays_as_its_version_was_recorded(name):
    assert play(name) == json.loads(RECORDED.read_text())[name]


if __name__ == "__main__":
    with RECORDED.open("x") as file:
        json.dump({name: play(name) for name in GAMES}, file, indent=1)
