"""Which scenarios come before which, and which of them a player has unlocked."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from games.common.errors import Code, Problem
from games.models import App, Player, Scenario


class Level(NamedTuple):
    requires: Sequence[str]
    draft: bool
    has_stars: bool


class Progress(NamedTuple):
    """A player's way through an app's scenarios."""

    levels: Mapping[str, Level]
    # The most stars in each scenario that the player has finished.
    stars: Mapping[str, int]

    def list_required(self, requires: Sequence[str]) -> list[str]:
        """Nobody can play a draft, so what the draft requires takes its place."""
        found, seen = list(requires), set(requires)
        for slug in found:
            if (level := self.levels.get(slug)) and level.draft:
                found.extend(earlier for earlier in level.requires if earlier not in seen)
                seen.update(level.requires)
        return [slug for slug in found if slug in self.levels and not self.levels[slug].draft]

    def list_missing(self, requires: Sequence[str]) -> list[str]:
        """A scenario that has no stars to earn only needs a result."""
        return [
            slug
            for slug in self.list_required(requires)
            if slug not in self.stars or (self.levels[slug].has_stars and not self.stars[slug])
        ]


def load_levels(app: App) -> dict[str, Level]:
    rows = app.scenarios.values_list("slug", "definition__requires", "draft", "definition__stars")
    return {slug: Level(needs or (), draft, bool(stars)) for slug, needs, draft, stars in rows}


def load_progress(player: Player | None, rows: Iterable[Scenario]) -> Progress:
    """Enough to tell which of these scenarios are locked. If none requires any, it is empty."""
    row = next((row for row in rows if row.requires), None)
    if row is None:
        return Progress({}, {})
    stars = dict(player.bests.values_list("slug", "stars")) if player else {}
    return Progress(load_levels(row.app), stars)


def require_unlocked(player: Player, row: Scenario) -> None:
    if missing := load_progress(player, [row]).list_missing(row.requires):
        detail = f"The scenario {row} is locked until you have a star in {', '.join(missing)}."
        raise Problem(Code.FORBIDDEN, detail, requires=missing)


def check_campaign(
    app: App, changed: Mapping[str, Sequence[str]], deleted: Collection[str] = ()
) -> None:
    """Refuse a change after which a scenario could never be unlocked.

    `changed` has what each new or replaced scenario requires. A refusal names its `scenario`.
    """
    kept = {slug: level.requires for slug, level in load_levels(app).items() if slug not in deleted}
    campaign = kept | dict(changed)
    for slug, requires in campaign.items():
        for index, required in enumerate(requires):
            if required in deleted:
                detail = f"The scenario {slug} requires {required}, so that can't be deleted."
                raise Problem(Code.INVALID_REQUEST, detail, scenario=slug)
            if required not in campaign:
                detail = f"The scenario {slug} requires {required}, which this app does not have."
                raise _refuse(detail, slug, index)
    try:
        TopologicalSorter(campaign).prepare()
    except CycleError as error:
        # The sorter lists each scenario before the one that requires it, and the first one twice.
        circle: list[str] = error.args[1][:0:-1]
        first = next(index for index, slug in enumerate(circle) if slug in changed)
        slug, *others = [*circle[first:], *circle[: first + 1]]
        detail = f"This is a circle: {slug} requires {', which requires '.join(others)}."
        raise _refuse(detail, slug, campaign[slug].index(others[0])) from None


def _refuse(detail: str, slug: str, index: int) -> Problem:
    return Problem(Code.INVALID_REQUEST, detail, pointer=f"/requires/{index}", scenario=slug)
