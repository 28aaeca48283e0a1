"""Turning rows and states into shapes. Every answer is made here, by listing what is shown."""

from games.present.games import game, log_entry, result, summary
from games.present.players import player, player_details, ticket
from games.present.webhooks import delivery, event, webhook

__all__ = [
    "delivery",
    "event",
    "game",
    "log_entry",
    "player",
    "player_details",
    "result",
    "summary",
    "ticket",
    "webhook",
]
