from games.models.apps import ApiKey, App
from games.models.games import Game, Seat, Work
from games.models.log import IdempotencyKey, LogEntry
from games.models.players import Player, Token

__all__ = ["ApiKey", "App", "Game", "IdempotencyKey", "LogEntry", "Player", "Seat", "Token", "Work"]
