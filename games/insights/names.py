"""The names under which figures are counted. They are stored, so none may change."""

from datetime import date

ACTIVE_PLAYERS, NEW_PLAYERS = "active_players", "new_players"
GAMES_STARTED, GAMES_FINISHED, GAMES_UPLOADED = "games_started", "games_finished", "games_uploaded"
TICKETS, UNMATCHED_TICKETS = "tickets", "unmatched_tickets"
# Histograms.
GAME_TURNS, GAME_SECONDS, WAIT_SECONDS = "game_turns", "game_seconds", "wait_seconds"

RETURN_DAYS = (1, 7, 30)
# Whoever reaches one of a scenario's milestones has reached the earlier ones too.
MILESTONES = ("started", "finished", "one_star", "two_stars", "three_stars")


def of_day(day: date) -> str:
    return day.isoformat()


def of_scenario(slug: str) -> str:
    return f"scenario:{slug}"


def returned(days_later: int) -> str:
    return f"returned:{days_later}"


def ended(reason: str) -> str:
    return f"ended:{reason}"


def games_against(bot: str) -> str:
    return f"games_against:{bot}"


def wins_against(bot: str) -> str:
    return f"wins_against:{bot}"


def games_with(seats: int) -> str:
    return f"games_with:{seats}"


def wins_from(place: int, seats: int) -> str:
    return f"wins_from:{place}:{seats}"
