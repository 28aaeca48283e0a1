"""What players read: a title and a text for each name in the API."""

from collections.abc import Collection

from django.utils.translation import gettext_noop as _

from games.common.enums import Phrase
from games.common.translation import translate

SECTION = _("The section whose location hexes give the {title} tile.")
_TEXTS = {
    "grass": (_("Grass"), _("Land to build on.")),
    "canyon": (_("Canyon"), _("Land to build on.")),
    "desert": (_("Desert"), _("Land to build on.")),
    "flower": (_("Flower field"), _("Land to build on.")),
    "forest": (_("Forest"), _("Land to build on.")),
    "water": (_("Water"), _("Only the Harbor puts a settlement here.")),
    "mountain": (_("Mountain"), _("No settlement ever stands here.")),
    "castle": (_("Castle"), _("A town. It pays each player who has a settlement next to it.")),
    "location": (
        _("Location"),
        _("A town. The first two players to settle next to it take a tile."),
    ),
    "oracle": (
        _("Oracle"),
        _("Build one settlement on your card's terrain, adjacent if possible."),
    ),
    "farm": (_("Farm"), _("Build one settlement on grass, adjacent if possible.")),
    "oasis": (_("Oasis"), _("Build one settlement on desert, adjacent if possible.")),
    "tower": (
        _("Tower"),
        _("Build one settlement on land at the board's edge, adjacent if possible."),
    ),
    "tavern": (
        _("Tavern"),
        _("Build one settlement at the end of a straight line of three or more of yours."),
    ),
    "barn": (
        _("Barn"),
        _("Move one of your settlements to your card's terrain, adjacent if possible."),
    ),
    "harbor": (_("Harbor"), _("Move one of your settlements to water, adjacent if possible.")),
    "paddock": (
        _("Paddock"),
        _(
            "Move one of your settlements two hexes in a straight line, over anything, "
            "to free land."
        ),
    ),
    "fishermen": (
        _("Fishermen"),
        _("1 gold for each of your settlements next to water and not on it."),
    ),
    "miners": (_("Miners"), _("1 gold for each of your settlements next to a mountain.")),
    "workers": (
        _("Workers"),
        _("1 gold for each of your settlements next to a castle or location."),
    ),
    "merchants": (
        _("Merchants"),
        _("4 gold for each castle or location that one of your areas links to another."),
    ),
    "discoverers": (_("Discoverers"), _("1 gold for each row that holds one of your settlements.")),
    "knights": (_("Knights"), _("2 gold for each of your settlements in your fullest row.")),
    "hermits": (_("Hermits"), _("1 gold for each of your areas. A lone settlement is an area.")),
    "citizens": (_("Citizens"), _("1 gold for every two settlements in your largest area.")),
    "farmers": (
        _("Farmers"),
        _("3 gold for each of your settlements in the sector where you have fewest."),
    ),
    "lords": (
        _("Lords"),
        _("In each sector, 12 gold for the most settlements and 6 for the next most."),
    ),
    "sovereigns": (_("Sovereigns"), _("12 gold for the largest area on the board.")),
    "castles": (
        _("Castles"),
        _("3 gold for each castle next to at least one of your settlements."),
    ),
    "random": (_("Random"), _("Picks any legal action.")),
    "easy": (_("Easy"), _("Takes the action that most raises its gold right now.")),
    "casual": (
        _("Casual"),
        _("Plays sensibly, but overlooks some hexes and forgets a tile at times."),
    ),
    "medium": (
        _("Medium"),
        _("Also values tiles, untouched terrains and progress on the goal cards."),
    ),
    "hard": (_("Hard"), _("Plans its whole turn, tiles included.")),
    "expert": (
        _("Expert"),
        _("Also counts cards, and judges positions as it learned from its own games."),
    ),
    "master": (
        _("Master"),
        _("Also plans its next turn, gets in the way of rivals and plays the ending out."),
    ),
    "nomad_space": (
        _("Nomad space"),
        _("A town. The first settlement next to it takes its tile, for one use in the next turn."),
    ),
    "quarry": (
        _("Quarry"),
        _("Put one or two walls on your card's terrain, next to your settlements."),
    ),
    "caravan": (
        _("Caravan"),
        _("Slide one of your settlements in a straight line over free land, as far as it can go."),
    ),
    "village": (
        _("Village"),
        _("Build one settlement on land that touches three or more of yours."),
    ),
    "garden": (_("Garden"), _("Build one settlement on a flower field, adjacent if possible.")),
    "resettlement": (
        _("Resettlement"),
        _("Move your settlements over free land, up to four steps in all."),
    ),
    "outpost": (
        _("Outpost"),
        _("Your next build that must be adjacent if possible can go anywhere on its terrain."),
    ),
    "sword": (_("Sword"), _("Send one settlement of each rival back to their supply.")),
    "treasure": (_("Treasure"), _("3 gold at once.")),
    "families": (
        _("Families"),
        _("2 gold at once if your turn's three mandatory builds form a straight line."),
    ),
    "shepherds": (
        _("Shepherds"),
        _("2 gold at once for a build that touches no free hex of its own terrain."),
    ),
    "ambassadors": (
        _("Ambassadors"),
        _("1 gold at once for a build next to a rival's settlement."),
    ),
    "donation": (
        _("Donation: {terrain}"),
        _("Build three settlements on this terrain, adjacent if possible."),
    ),
}
_WITH_NOMADS = {
    "water": _("Only the Harbor or a Donation puts a settlement here."),
    "mountain": _("Only a Donation puts a settlement here."),
}
PHRASES = {
    Phrase.HELLO: _("Hello!"),
    Phrase.GOOD_LUCK: _("Good luck!"),
    Phrase.WELL_PLAYED: _("Well played!"),
    Phrase.OOPS: _("Oops!"),
    Phrase.THINKING: _("Let me think."),
    Phrase.THANKS: _("Thanks!"),
    Phrase.GOOD_GAME: _("Good game!"),
    Phrase.PLAY_AGAIN: _("Shall we play again?"),
}


def get_title(name: str, language: str) -> str:
    if name.startswith("donation_"):
        terrain = get_title(name.removeprefix("donation_"), language)
        return get_title("donation", language).format(terrain=terrain)
    return translate(_TEXTS[name][0], language)


def get_text(name: str, language: str, expansions: Collection[str] = ()) -> str:
    text = _TEXTS["donation" if name.startswith("donation_") else name][1]
    return translate(_WITH_NOMADS.get(name, text) if expansions else text, language)
