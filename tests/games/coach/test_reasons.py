import re

import pytest

from engine.bots.coach import Reason, ReasonCode
from games.coach.reasons import describe_reason
from tests.support import tasks

NAMES = ["Ada", "{Bob}"]
PARAMS = {
    "tile": "paddock",
    "location": "C3",
    "goal": "merchants",
    "terrain": "forest",
    **dict.fromkeys(["gold", "seat", "sector", "count", "size", "builds"], 1),
}


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_reason_has_a_text_of_its_own(language):
    texts = {describe_reason(Reason(code, PARAMS), language, NAMES) for code in ReasonCode}

    assert len(texts) == len(ReasonCode)


@pytest.mark.parametrize(
    ("code", "params", "language", "text"),
    [
        ("takes_tile", {"tile": "paddock", "location": "C3"}, "en", "takes the Paddock tile at C3"),
        (
            "denies_gold",
            {"goal": "lords", "gold": 6, "seat": 1},
            "en",
            "makes your rival {Bob} lose 6 gold (Lords)",
        ),
        (
            "takes_tile",
            {"tile": "paddock", "location": "C3"},
            "de",
            "nimmt das Plättchen Koppel bei C3",
        ),
        ("gold", {"goal": "merchants", "gold": 4}, "en", "+4 Merchants"),
        ("gold", {"goal": "hermits", "gold": -1}, "de", "-1 Einsiedler"),
        (
            "builds_in_sector",
            {"goal": "lords", "sector": 2, "count": 5},
            "en",
            "raises your count in the bottom left sector to 5 (Lords)",
        ),
    ],
)
def test_a_text_uses_the_titles_of_its_language(code, params, language, text):
    assert describe_reason(Reason(code, params), language, NAMES) == text


def test_a_hint_names_its_rivals_and_repeats_nothing(backend, ada):
    setup = {"preset": "first_game", "goals": ["lords", "fishermen", "miners"], "cards": ["grass"]}
    game = backend.start_game("ada", "bot:easy", "bot:easy", "bot:hard", setup=setup)
    ada.get(f"{game}/hint")
    tasks.advise("hint")

    texts = [reason["text"] for reason in ada.read(f"{game}/hint")["reasons"]]

    assert len(texts) == len(set(texts))
    assert re.findall(r"makes your rival (.*?) lose", " ".join(texts)) == [
        "Easy bot in seat 1",
        "Easy bot in seat 2",
        "Hard bot",
    ]
