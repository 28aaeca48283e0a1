"""The reasons of a hint, in words."""

from collections.abc import Sequence

from django.utils.translation import gettext_noop as _

from engine.bots.coach import Reason, ReasonCode
from engine.state import Table
from games.accounts.sight import Reader, present_player
from games.common.translation import translate
from games.models import Seat
from games.rulebook.texts import get_title

_PHRASES: dict[str, str] = {
    ReasonCode.TAKES_TILE: _("takes the {tile} tile at {location}"),
    ReasonCode.LOSES_TILE: _("gives up the {tile} tile from {location}"),
    ReasonCode.DENIES_TILE: _("leaves rivals no {tile} tile at {location}"),
    ReasonCode.GOLD: _("{gold:+d} {goal}"),
    ReasonCode.DENIES_GOLD: _("makes your rival {rival} lose {gold} gold ({goal})"),
    ReasonCode.STRIPS_TILE: _("makes your rival {rival} lose the {tile} tile"),
    ReasonCode.BUILDS_IN_SECTOR: _("raises your count in the {sector} sector to {count} ({goal})"),
    ReasonCode.GROWS_AREA: _("grows your largest area to {size} ({goal})"),
    ReasonCode.NEARS_LINK: _("needs only {builds} more to link another town ({goal})"),
    ReasonCode.KEEPS_UNTOUCHED: _("touches no free {terrain} hex, so that card can go anywhere"),
    ReasonCode.LAST_SETTLEMENT: _("builds your last settlement, so this is the last round"),
    ReasonCode.DRAWS_CARD: _("fills the last {terrain} hex, so you draw a new card"),
    ReasonCode.ENDS_TURN: _("ends the turn"),
}
_SECTORS = (_("top left"), _("top right"), _("bottom left"), _("bottom right"))


def name_seats(seats: Sequence[Seat], table: Table, reader: Reader, language: str) -> list[str]:
    """Name each seat. A seat's number is added only to tell players of the same name apart."""

    def name(seat: Seat) -> str:
        if seat.player:
            return present_player(seat.player, to=reader).name or translate(
                _("with no name"), language
            )
        level = get_title(table.seats[seat.number].bot or "", language)
        return translate(_("{level} bot"), language).format(level=level)

    names, numbered = list(map(name, seats)), translate(_("{name} in seat {seat}"), language)
    return [
        numbered.format(name=own, seat=number) if names.count(own) > 1 else own
        for number, own in enumerate(names)
    ]


def describe_reason(reason: Reason, language: str, names: Sequence[str]) -> str:
    """A phrase whose subject is the hint or one of its actions: "ends the turn"."""
    words = dict(reason.params)
    for key in words.keys() & {"tile", "goal", "terrain"}:
        words[key] = get_title(str(words[key]), language)
    if "seat" in words:
        words["rival"] = names[int(words["seat"])]
    if "sector" in words:
        words["sector"] = translate(_SECTORS[int(words["sector"])], language)
    return translate(_PHRASES[reason.code], language).format_map(words)
