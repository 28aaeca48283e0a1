from collections.abc import Sequence

from django.db import models

from engine.board import Section
from engine.hexes import BY_NAME, NAMES, Hexes, gather, name_all
from engine.names import Goal, Terrain, Tile
from engine.setup import Setup, Start
from games.models.fields import CompactJSONField


class Deal(models.Model):
    """A set-up and its secret seed, which decide the board, the goal cards and every card."""

    rules_version = models.PositiveSmallIntegerField()
    seed = models.BinaryField(max_length=32)
    setup = CompactJSONField()

    class Meta:
        abstract = True

    def store_setup(self, setup: Setup, *, excluded_goals: Sequence[Goal] = ()) -> None:
        self.rules_version, self.seed = setup.rules_version, setup.seed
        self.setup = {
            "seats": setup.seats,
            "sections": [list(section) for section in setup.sections],
            "goals": list(setup.goals),
            "cards": list(setup.cards),
            "invited": list(setup.invited),
            "excluded_goals": list(excluded_goals),
            "expansions": list(setup.expansions),
        }
        if setup.nomads:
            self.setup["nomads"] = {NAMES[space]: tile for space, tile in setup.nomads}
        if setup.start:
            self.setup["start"] = [
                [name_all(seat.settlements), name_all(seat.tiles), seat.supply]
                for seat in setup.start
            ]
        if setup.turns:
            self.setup["turns"] = setup.turns
        if setup.has_chosen_seed:
            self.setup["has_chosen_seed"] = True

    def load_setup(self) -> Setup:
        stored, fixed = self.setup, self.setup.get("nomads", {})
        return Setup(
            seats=stored["seats"],
            sections=tuple(Section(Tile(name), rotated) for name, rotated in stored["sections"]),
            goals=tuple(map(Goal, stored["goals"])),
            seed=bytes(self.seed),
            cards=tuple(map(Terrain, stored["cards"])),
            invited=tuple(stored["invited"]),
            rules_version=self.rules_version,
            expansions=tuple(stored.get("expansions", ())),
            nomads=tuple(sorted((BY_NAME[space], Tile(tile)) for space, tile in fixed.items())),
            start=tuple(
                Start(_gather(settlements), _gather(tiles), supply)
                for settlements, tiles, supply in stored.get("start", ())
            ),
            turns=stored.get("turns"),
            has_chosen_seed=stored.get("has_chosen_seed", False),
        )


def _gather(names: Sequence[str]) -> Hexes:
    return gather(BY_NAME[name] for name in names)
