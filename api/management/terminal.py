"""Drawing a game, as REST gives it, in a terminal."""

from string import ascii_uppercase
from typing import Any

from rich.table import Table
from rich.text import Text

from engine.board import LETTERS

_TERRAIN_STYLES = {
    "G": "green",
    "C": "orange4",
    "D": "yellow",
    "F": "magenta",
    "T": "dark_green",
    "W": "blue",
    "M": "grey50",
    "K": "bold",
    "L": "bold",
}
_SEAT_STYLES = ("red", "cyan", "white", "yellow", "green")


def draw_board(game: Any) -> Text:
    """A letter for each hex's terrain, followed by the number of the seat that settled there."""
    owners = {name: seat["seat"] for seat in game["seats"] for name in seat["settlements"]}
    columns = ascii_uppercase[: len(game["board"])]
    text = Text(f"   {'  '.join(columns)}\n", "")
    for number, letters in enumerate(game["board"], start=1):
        text.append(f"{number:2} {'' if number % 2 else ' '}")
        for column, letter in zip(columns, letters, strict=True):
            owner = owners.get(f"{column}{number}")
            if owner is None:
                text.append(f"{letter.lower()} ", _TERRAIN_STYLES[letter])
            else:
                text.append(f"{letter}{owner}", f"bold reverse {_SEAT_STYLES[owner]}")
            text.append(" ")
        text.append("\n")
    key = [f"{letter.lower()} {terrain}" for letter, terrain in LETTERS.items()]
    text.append(f"\n{', '.join(key[:5])}\n{', '.join(key[5:])}; a digit is a seat's settlement\n")
    return text


def draw_score_sheet(game: Any) -> Table:
    results = game["result"]["seats"]
    table = Table("Gold")
    for seat in game["seats"]:
        name = seat["player"]["name"] if seat["player"] else f"{seat['bot']} bot"
        table.add_column(Text(f"{seat['seat']}: {name}"), justify="right")
    for lines in zip(*(result["lines"] for result in results), strict=True):
        table.add_row(lines[0]["goal"].title(), *(str(line["gold"]) for line in lines))
    table.add_section()
    table.add_row("Total", *(str(result["gold"]) for result in results))
    table.add_row("Rank", *(str(result["rank"]) for result in results))
    return table
