"""Offline games as a release saves them on a device, with what it showed of each."""

from engine import LocalGame

SEATS = [{"player": "Ada Löwe"}, {"player": "Ada Löwe"}, {"bot": "easy"}]
START = [{"settlements": ["L16"], "tiles": ["farm"], "supply": 9}, {}]


def make_saves():
    lesson = {"bots": ["easy"], "turns": 2, "setup": {"preset": "first_game", "start": START}}
    games = {
        "base": LocalGame(SEATS),
        "nomads": LocalGame(SEATS, {"expansions": ["nomads"], "cards": ["grass"]}),
        "scenario": LocalGame.from_scenario(lesson),
        "level": LocalGame.from_scenario(lesson | {"slug": "level", "stars": [1, 3, 6]}),
        "seeded": LocalGame(SEATS, {"seed": "5eed" * 16}),
    }
    for game in games.values():
        game.play(0, game.hint(0)["actions"])
        game.play_bots()
    return {name: {"save": game.save(), "view": game.view(0)} for name, game in games.items()}
