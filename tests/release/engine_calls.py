"""A program written against the engine. It gives a digest of what each seed leads to."""

import hashlib
from functools import cache
from random import Random

from engine.bots import BotLevel, finish_turn
from engine.game import apply, begin, list_legal
from engine.moves import spell_out
from engine.names import EntryType
from engine.rulesets import get_ruleset
from engine.scoring import score_game
from engine.setup import Setup, draw_goals, draw_sections
from engine.state import Entry

# By bot and expansions. The strong bots stop before the endgame, in which they may get better.
TURNS = {"random": 99, "easy": 99, "medium": 99, "hard": 8, "expert": 6, "random nomads": 99}


def set_up(seed, expansions):
    if not expansions:
        return Setup(2, draw_sections(seed), draw_goals(seed), seed)
    rules = get_ruleset(1, expansions)
    sections, goals = draw_sections(seed, rules), draw_goals(seed, rules=rules)
    return Setup(2, sections, goals, seed, expansions=expansions)


@cache
def play(number, kind):
    level, *expansions = kind.split()
    state, seen, turns = begin(set_up(bytes([number]) * 32, tuple(expansions))), [], TURNS[kind]
    for step, seat in [(EntryType.JOINED, 0), (EntryType.JOINED, 1), (EntryType.STARTED, 0)]:
        state = apply(state, Entry(step, seat))
    while state.position.terrain and state.turn.number <= turns:
        for entry in finish_turn(state, BotLevel(level), Random(state.version)):
            seen += [spell_out(list_legal(state, entry.seat)), entry[:5]]
            state = apply(state, entry)
    gold = [score.gold for score in score_game(state)]
    return hashlib.sha256(repr([state.setup[:4], seen, gold]).encode()).hexdigest()[:16]


def play_all(kinds=TURNS):
    return {kind: [play(number, kind) for number in range(4)] for kind in kinds}
