"""Asking for a board and goal cards, and drawing what was left out."""

import secrets
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, StrictBool, StrictInt, WithJsonSchema, model_validator

from engine import setup as setups
from engine.board import SUPPLY, Section
from engine.chance import SEED_BYTES
from engine.formats import fields
from engine.formats.setups import MAX_SCRIPTED_CARDS, Preset, read_setup
from engine.names import Tile
from engine.rulesets import NOMADS, Ruleset, get_newest_ruleset
from engine.setup import (
    FIRST_GAME_GOALS,
    GOALS_IN_PLAY,
    SECTIONS_IN_PLAY,
)
from games.common.fields import (
    ALL_GOAL_CARDS,
    CardName,
    Expansions,
    GoalName,
    HexName,
    SectionName,
    TileName,
    no_repeats,
    one_of,
)
from games.common.shapes import Input
from games.models import App


class SectionInput(Input):
    """A quarter of the board."""

    name: SectionName
    """The section, named after its location."""
    rotated: StrictBool = False
    """Whether it is turned by 180 degrees."""

    def to_section(self) -> Section:
        return Section(self.name, self.rotated)


Sections = Annotated[
    list[SectionInput],
    Field(min_length=SECTIONS_IN_PLAY, max_length=SECTIONS_IN_PLAY),
    no_repeats("section", lambda section: section.name),
]
Goals = Annotated[list[GoalName], Field(max_length=len(ALL_GOAL_CARDS)), no_repeats("goal card")]
GoalsInPlay = Annotated[
    list[GoalName],
    Field(min_length=GOALS_IN_PLAY, max_length=GOALS_IN_PLAY),
    no_repeats("goal card"),
]


class NomadTileInput(Input):
    """The nomad tile of one nomad space."""

    hex: HexName
    """The space."""
    tile: Annotated[Tile, one_of("nomad tile", NOMADS.nomad_tiles)]
    """The tile."""


NomadTiles = Annotated[
    list[NomadTileInput], Field(max_length=20), no_repeats("nomad space", lambda laid: laid.hex)
]


class StartTileInput(Input):
    """A tile that a seat begins with. Over REST, its name alone will do."""

    tile: TileName | None = None
    """Its kind. Without a `hex`, it comes from a location next to the seat's settlements."""
    hex: HexName | None = None
    """The location that it came from."""

    @model_validator(mode="before")
    @classmethod
    def _read_name(cls, data: Any) -> Any:
        return {"tile": data} if isinstance(data, str) else data


class StartInput(Input):
    """What one seat has when the game begins."""

    settlements: Annotated[list[HexName], Field(max_length=SUPPLY - 1)] = []
    """Where its settlements stand."""
    tiles: Annotated[list[StartTileInput], Field(max_length=8)] = []
    """The tiles that it holds, ready for use."""
    supply: Annotated[StrictInt, Field(ge=1, le=SUPPLY)] | None = None
    """How many settlements it has left to build. By default, the rest of its 40."""


Starts = Annotated[
    list[StartInput], Field(min_length=setups.MIN_SEATS, max_length=setups.MAX_SEATS)
]


def _read_seed(text: str) -> str:
    if not fields.SEED.fullmatch(seed := text.strip()):
        raise ValueError(fields.NO_SEED)
    return seed.lower()


Seed = Annotated[
    str,
    AfterValidator(_read_seed),
    WithJsonSchema({"type": "string", "pattern": f"^{fields.SEED.pattern}$"}),
]


class SetupInput(Input):
    """What to play on and for. What is left out is drawn at random."""

    preset: Annotated[Preset, one_of("preset", Preset)] | None = None
    """Supplies the sections and goal cards that are not given."""
    sections: Sections | None = None
    """Four different sections: top left, top right, bottom left, bottom right."""
    goals: GoalsInPlay | None = None
    """Three different goal cards."""
    exclude_goals: Goals | None = None
    """Goal cards that must not be drawn."""
    cards: Annotated[list[CardName], Field(max_length=MAX_SCRIPTED_CARDS)] | None = None
    """Terrain cards to draw before the shuffled deck. Only an app key alone may set them."""
    expansions: Expansions | None = None
    """Expansions to play with, of those that the app has opted in to."""
    nomads: NomadTiles | None = None
    """Nomad tiles to lay on `sections` in place of dealt ones. Only an app key alone may."""
    start: Starts | None = None
    """A position to begin from, seat by seat, on given `sections` or a `preset`. It is unrated."""
    seed: Seed | None = None
    """64 hex digits that decide all that is drawn, for tests. Only an app key alone may set it."""

    @model_validator(mode="after")
    def _check_exclusions(self) -> Self:
        excluded = self.exclude_goals or []
        for goal in self.goals or (FIRST_GAME_GOALS if self.preset else ()):
            if goal in excluded:
                raise ValueError(f"The goal card {goal} is both chosen and in `exclude_goals`.")
        if len({*self.rules.goal_cards} - {*excluded}) < GOALS_IN_PLAY:
            raise ValueError("`exclude_goals` must leave three goal cards to draw.")
        return self

    @property
    def rules(self) -> Ruleset:
        return get_newest_ruleset(self.expansions or ())

    @property
    def scripted_parts(self) -> list[str]:
        """The fields with which it fixes what would otherwise be dealt."""
        return [name for name in ("cards", "nomads", "seed") if getattr(self, name)]

    def list_unwanted_goals(self, app: App) -> list[str]:
        """The app's come first. A seed ignores them, so that it deals the same game anywhere."""
        of_the_app = () if self.seed else app.exclude_goals or ()
        return list(dict.fromkeys([*of_the_app, *(self.exclude_goals or ())]))

    def to_json(self) -> dict[str, Any]:
        """For storing. `read` takes it back."""
        return self.model_dump(mode="json", exclude_none=True)


def _refuse_script(setup: SetupInput) -> SetupInput:
    if setup.scripted_parts or setup.start:
        raise ValueError("Every game here has a deal of its own, so it can't be scripted.")
    return setup


def _refuse_seed(setup: SetupInput) -> SetupInput:
    if setup.seed:
        raise ValueError("A contest's deal must be a secret, so it can't take a `seed`.")
    return setup


Unseeded = Annotated[SetupInput, AfterValidator(_refuse_seed)]
# For a set-up that is used again and again.
Unscripted = Annotated[SetupInput, AfterValidator(_refuse_script)]


def draw_setup(
    app: App, requested: SetupInput, seats: int, invited: tuple[int, ...] = ()
) -> setups.Setup:
    """A new game's set-up, under the newest rules. Check the request first."""
    # The app's exclusions and the request's together may have come to leave too few cards.
    unwanted = requested.list_unwanted_goals(app)
    cards = requested.rules.goal_cards
    excluded = [goal for goal in unwanted if goal in cards][: len(cards) - GOALS_IN_PLAY]
    # An app's exclusions apply only to goal cards that are drawn.
    if requested.goals or requested.preset:
        excluded = []
    field = fields.Field(requested.to_json() | {"exclude_goals": excluded}, "/setup")
    return read_setup(field, seats, secrets.token_bytes(SEED_BYTES))._replace(invited=invited)


def draw_board(app: App, requested: SetupInput) -> SetupInput:
    """The request with its sections and goal cards drawn, for games that share only those."""
    drawn = draw_setup(app, requested, setups.MIN_SEATS)
    sections = [SectionInput(name=name, rotated=rotated) for name, rotated in drawn.sections]
    return requested.model_copy(update={"sections": sections, "goals": list(drawn.goals)})
