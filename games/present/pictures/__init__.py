"""A game as an SVG picture, drawn from the viewer's shapes alone so that it can leak nothing."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, tostring

from games.present.pictures import art, board, legend
from games.present.pictures.svg import add
from games.shapes.games import Game
from games.shapes.log import LogEntry


def draw_board(game: Game, recent: Sequence[LogEntry]) -> str:
    """`recent` is the log up to the game's version, or at least its last two turns."""
    width, height = board.WIDTH, board.HEIGHT + legend.measure_height(game)
    picture = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {width} {height}",
            "width": str(width),
            "height": str(height),
            "role": "img",
            "font-family": "Helvetica, Arial, sans-serif",
            "font-size": "14",
            "fill": art.INK,
            "stroke-linecap": "round",
            "stroke-linejoin": "round",
        },
    )
    add(picture, "title", f"The board at version {game.version}")
    art.define(picture)
    add(picture, "rect", width=width, height=height, rx=12, fill=art.PAPER)
    board.draw(picture, game, recent)
    legend.draw(add(picture, "g", transform=f"translate(0 {board.HEIGHT})"), game)
    return tostring(picture, encoding="unicode")
