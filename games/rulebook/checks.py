"""Refusing a set-up that the app has not opted in to, or that its rules lack a part for."""

from collections.abc import Iterable, Sequence

from engine.board import lay_board
from engine.hexes import BY_NAME, ONLY, name_all
from engine.names import Expansion, Goal, Tile
from engine.rulesets import BASE_GAME, NOMADS, Ruleset
from engine.setup import GOALS_IN_PLAY
from games.common.errors import Code, Fault, Problem
from games.models import App
from games.rulebook.setups import NomadTileInput, SectionInput, SetupInput


def check_setup(app: App, requested: SetupInput | None, at: str = "/setup") -> None:
    if requested is not None:
        require_opt_in(app, requested.expansions, f"{at}/expansions")
        check_pools(requested.rules, requested.sections, requested.goals, at)
        _check_names(requested.rules, requested.exclude_goals, f"{at}/exclude_goals")
        _check_nomad_tiles(requested.rules, requested.sections, requested.nomads, at)
        excluded = set(requested.list_unwanted_goals(app))
        if not requested.goals and len({*requested.rules.goal_cards} - excluded) < GOALS_IN_PLAY:
            detail = "With those that the app excludes, this leaves fewer than three goal cards."
            raise Problem(Code.INVALID_REQUEST, detail, pointer=f"{at}/exclude_goals")


def require_opt_in(app: App, expansions: Iterable[str] | None, at: str) -> None:
    for name in set(expansions or ()) - set(app.expansions or ()):
        detail = f"This app has not opted in to {name}; it can with `expansions` in PATCH /app."
        raise Problem(Code.INVALID_REQUEST, detail, pointer=at)


def check_pools(
    rules: Ruleset, sections: Sequence[SectionInput] | None, goals: Sequence[Goal] | None, at: str
) -> None:
    """Refuse a section or a goal card that only other rules have. `at` points at both lists."""
    _check_names(rules, [section.name for section in sections or ()], f"{at}/sections")
    _check_names(rules, goals, f"{at}/goals")


def _check_nomad_tiles(
    rules: Ruleset,
    sections: Sequence[SectionInput] | None,
    laid: Sequence[NomadTileInput] | None,
    at: str,
) -> None:
    if laid and not (sections and rules.nomad_tiles):
        detail = "Nomad tiles are laid on given `sections`, with nomads in `expansions`."
        raise Problem(Code.INVALID_REQUEST, detail, pointer=f"{at}/nomads")
    for index, one in enumerate(laid or ()):
        spaces = lay_board(tuple(s.to_section() for s in sections or ()), rules).nomad_spaces
        if not spaces & ONLY[BY_NAME[one.hex]]:
            found = ", ".join(name_all(spaces)) or "none"
            detail = f"{one.hex} is no nomad space; this board has {found}."
            raise Problem(Code.INVALID_REQUEST, detail, pointer=f"{at}/nomads/{index}/hex")


def _check_names(rules: Ruleset, names: Sequence[Tile | Goal] | None, at: str) -> None:
    def explain(name: Tile | Goal) -> str:
        if _has(NOMADS, name) and not _has(BASE_GAME, name):
            return f"{name} needs the expansion {Expansion.NOMADS}; name that in `expansions`."
        return f"Rules version {rules.version} has no {name}."

    missing = [(index, name) for index, name in enumerate(names or ()) if not _has(rules, name)]
    if missing:
        raise Problem.from_faults([Fault(f"{at}/{n}", explain(name)) for n, name in missing])


def _has(rules: Ruleset, name: Tile | Goal) -> bool:
    return name in rules.sections or name in rules.goal_cards
