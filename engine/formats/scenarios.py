"""What a game that is played offline keeps of its scenario, besides the set-up."""

from typing import Any, NamedTuple

from engine.formats.fields import Field
from engine.stars import MAX_STAR_GOLD, MAX_STARS


class Terms(NamedTuple):
    slug: str | None = None
    # The gold that earns each star.
    stars: tuple[int, ...] = ()
    must_win: bool = False
    hints: bool = True


def read_terms(scenario: Field, slug: Field) -> Terms:
    stars = []
    if scenario["stars"]:
        listed = scenario["stars"].read_list(MAX_STARS, MAX_STARS)
        stars = [gold.read_number(0, MAX_STAR_GOLD) for gold in listed]
    if stars != sorted(stars):
        raise scenario["stars"].refuse("More stars can't take less gold.")
    return Terms(
        slug=slug.read_text() if slug else None,
        stars=tuple(stars),
        must_win=scenario["must_win"].read_flag(),
        hints=not scenario["hints"] or scenario["hints"].read_flag(),
    )


def read_recorded_terms(record: Field) -> Terms | None:
    terms = record["scenario_terms"]
    return read_terms(terms, record["scenario"]) if terms else None


def describe_terms(terms: Terms) -> dict[str, Any]:
    """The fields that they add to a record."""
    kept = {"stars": list(terms.stars) or None, "must_win": terms.must_win, "hints": terms.hints}
    return {"scenario": terms.slug, "scenario_terms": kept}
