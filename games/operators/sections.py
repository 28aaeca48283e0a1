"""The order of the admin's front page."""

from typing import Any

# A page of ours that is not named here, such as Insights, leads the first section.
_SECTIONS = {
    "Your game": ("App", "Scenario", "Ladder", "Tournament", "Challenge", "NotificationTexts"),
    "Players": ("Report", "Player", "Message", "Block", "RatingChange", "Token"),
    "Games": ("Game", "Seat", "LogEntry"),
    "Your backend": ("ApiKey", "Webhook", "Delivery"),
}
_OPERATORS = "Operators and their log-ins"


def arrange(apps: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """Sort the pages of Django's list of apps into sections, with the libraries' pages last."""
    ours = {p["object_name"]: p for a in apps if a["app_label"] == "games" for p in a["models"]}
    sections = {
        title: [ours.pop(name) for name in names if name in ours]
        for title, names in _SECTIONS.items()
    }
    sections["Your game"][:0] = ours.values()
    sections[_OPERATORS] = [p for a in apps if a["app_label"] != "games" for p in a["models"]]
    return {title: pages for title, pages in sections.items() if pages}
