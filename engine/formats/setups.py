"""Set-ups as JSON. What a request leaves out is drawn from the seed."""

from enum import StrEnum
from typing import Any

from engine import setup as setups
from engine.board import Board, Section, lay_board
from engine.formats.fields import Field
from engine.formats.starts import describe_start, read_start
from engine.hexes import NAMES, ONLY, Hex
from engine.names import LAND, Expansion, Goal, Tile
from engine.rulesets import Ruleset, get_newest_ruleset, get_ruleset
from engine.setup import GOALS_IN_PLAY, SECTIONS_IN_PLAY, Setup

MAX_SCRIPTED_CARDS = 500
MAX_TURNS = 40


class Preset(StrEnum):
    """A ready-made set-up."""

    FIRST_GAME = "first_game"


def describe_setup(setup: Setup, *, with_script: bool) -> dict[str, Any]:
    """What only some games have is left out of the others."""
    extras = {
        "expansions": list(setup.expansions),
        "nomads": [{"hex": NAMES[space], "tile": tile} for space, tile in setup.nomads],
        "start": [describe_start(s, lay_board(setup.sections, setup.rules)) for s in setup.start],
        "turns": setup.turns,
    }
    return {
        "sections": [section._asdict() for section in setup.sections],
        "goals": list(setup.goals),
        "cards": list(setup.cards) if setup.cards and with_script else None,
        **{name: value for name, value in extras.items() if value},
    }


def read_setup(field: Field, seats: int, seed: bytes, rules_version: int | None = None) -> Setup:
    """Under the newest rules, unless a version is given. Raises `UnknownRules` or a `Refusal`.

    A seed in the set-up takes the place of `seed`.
    """
    field.allow(
        *("preset", "sections", "goals", "exclude_goals", "cards"),
        *("expansions", "nomads", "start", "seed"),
    )
    if field["seed"]:
        seed = field["seed"].read_seed()
    expansions = tuple(f.read_name("expansion", Expansion) for f in field["expansions"].read_list())
    field["expansions"].check_distinct("expansion", expansions)
    rules = get_newest_ruleset(expansions)
    if rules_version is not None:
        rules = get_ruleset(rules_version, expansions)
    has_preset = bool(field["preset"] and field["preset"].read_name("preset", Preset))
    sections = setups.FIRST_GAME_SECTIONS if has_preset else setups.draw_sections(seed, rules)
    if field["sections"]:
        sections = _read_sections(field["sections"], rules)
    elif field["start"] and not has_preset:
        raise field["start"].refuse("A position needs its board; give `sections` or a `preset`.")
    elif field["nomads"].read_list():
        raise field["nomads"].refuse("Nomad tiles need their board; give `sections`.")
    board, cards = lay_board(sections, rules), field["cards"].read_list(0, MAX_SCRIPTED_CARDS)
    return Setup(
        seats=seats,
        sections=sections,
        goals=_read_goals(field, rules, seed, has_preset=has_preset),
        seed=seed,
        cards=tuple(card.read_name("terrain card", LAND) for card in cards),
        rules_version=rules.version,
        expansions=expansions,
        nomads=_read_nomad_tiles(field["nomads"], board),
        start=read_start(field["start"], board, seats) if field["start"] else (),
        has_chosen_seed=bool(field["seed"]),
    )


def read_turns(field: Field) -> int | None:
    """Only a scenario sets this limit, so a request's set-up can't hold it."""
    return field.read_number(1, MAX_TURNS) if field else None


def _read_sections(field: Field, rules: Ruleset) -> tuple[Section, ...]:
    sections = []
    for item in field.read_list(SECTIONS_IN_PLAY, SECTIONS_IN_PLAY):
        item.allow("name", "rotated")
        name = item["name"].read_name("section", rules.sections)
        sections.append(Section(name, item["rotated"].read_flag()))
    field.check_distinct("section", [section.name for section in sections])
    return tuple(sections)


def _read_goals(field: Field, rules: Ruleset, seed: bytes, *, has_preset: bool) -> tuple[Goal, ...]:
    def read(listed: Field, least: int, most: int) -> tuple[Goal, ...]:
        items = listed.read_list(least, most)
        goals = tuple(item.read_name("goal card", rules.goal_cards) for item in items)
        listed.check_distinct("goal card", goals)
        return goals

    excluded = read(field["exclude_goals"], 0, len(rules.goal_cards) - GOALS_IN_PLAY)
    if field["goals"]:
        chosen = read(field["goals"], GOALS_IN_PLAY, GOALS_IN_PLAY)
    elif has_preset:
        chosen = setups.FIRST_GAME_GOALS
    else:
        return setups.draw_goals(seed, excluded, rules)
    for goal in chosen:
        if goal in excluded:
            raise field["exclude_goals"].refuse(f"The goal card {goal} is also chosen.")
    return chosen


def _read_nomad_tiles(field: Field, board: Board) -> tuple[tuple[Hex, Tile], ...]:
    laid = []
    for item in field.read_list():
        item.allow("hex", "tile")
        if not board.nomad_spaces & ONLY[space := item["hex"].read_hex()]:
            raise item["hex"].refuse(f"{NAMES[space]} is no nomad space.")
        laid.append((space, item["tile"].read_name("nomad tile", board.rules.nomad_tiles)))
    field.check_distinct("nomad space", [NAMES[space] for space, _ in laid])
    return tuple(sorted(laid))
