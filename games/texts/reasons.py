"""The reasons of a hint, in words."""

from engine.bots.coach import Reason, ReasonCode
from games.texts import TEXTS

_PHRASES: dict[str, dict[str, str]] = {
    "en": {
        ReasonCode.TAKES_TILE: "takes the {tile} tile",
        ReasonCode.LOSES_TILE: "gives up the {tile} tile",
        ReasonCode.DENIES_TILE: "leaves rivals no {tile} tile at {location}",
        ReasonCode.GOLD: "{gold:+d} {goal}",
        ReasonCode.DENIES_GOLD: "makes seat {seat} lose {gold} gold ({goal})",
        ReasonCode.BUILDS_IN_SECTOR: "raises your count in the {sector} sector to {count} ({goal})",
        ReasonCode.GROWS_AREA: "grows your largest area to {size} ({goal})",
        ReasonCode.NEARS_LINK: "needs only {builds} more to link another town ({goal})",
        ReasonCode.KEEPS_UNTOUCHED: "touches no free {terrain} hex, so that card can go anywhere",
        ReasonCode.LAST_SETTLEMENT: "builds your last settlement, so this is the last round",
        ReasonCode.DRAWS_CARD: "fills the last {terrain} hex, so you draw a new card",
        ReasonCode.ENDS_TURN: "ends the turn",
    },
    "de": {
        ReasonCode.TAKES_TILE: "nimmt das Plättchen {tile}",
        ReasonCode.LOSES_TILE: "gibt das Plättchen {tile} auf",
        ReasonCode.DENIES_TILE: "lässt den anderen auf {location} kein Plättchen {tile}",
        ReasonCode.GOLD: "{gold:+d} {goal}",
        ReasonCode.DENIES_GOLD: "lässt Platz {seat} um {gold} Gold zurückfallen ({goal})",
        ReasonCode.BUILDS_IN_SECTOR: "bringt dich im Quadranten {sector} auf {count} ({goal})",
        ReasonCode.GROWS_AREA: "vergrößert dein größtes Gebiet auf {size} ({goal})",
        ReasonCode.NEARS_LINK: "braucht nur noch {builds} bis zur nächsten Verbindung ({goal})",
        ReasonCode.KEEPS_UNTOUCHED: "lässt {terrain} unberührt: Diese Karte hat freie Wahl",
        ReasonCode.LAST_SETTLEMENT: "baut deine letzte Siedlung, also ist dies die letzte Runde",
        ReasonCode.DRAWS_CARD: "füllt das letzte Feld {terrain}, also ziehst du eine neue Karte",
        ReasonCode.ENDS_TURN: "beendet den Zug",
    },
}
_SECTORS = {
    "en": ("top left", "top right", "bottom left", "bottom right"),
    "de": ("oben links", "oben rechts", "unten links", "unten rechts"),
}


def describe_reason(reason: Reason, language: str) -> str:
    """A phrase whose subject is the hint or one of its actions: "takes the Paddock tile"."""
    words = dict(reason.params)
    for key in words.keys() & {"tile", "goal", "terrain"}:
        words[key], _ = TEXTS[language][str(words[key])]
    if "sector" in words:
        words["sector"] = _SECTORS[language][int(words["sector"])]
    return _PHRASES[language][reason.code].format_map(words)
