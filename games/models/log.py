import hashlib
from functools import lru_cache
from typing import Any, NoReturn
from uuid import UUID

from django.db import models
from django.utils import timezone

from engine.bots import BotLevel
from engine.hexes import BY_NAME
from engine.names import EndReason, EntryType, Tile
from engine.state import Entry
from games.models.games import Game

ENTRY_COLUMNS = ("type", "seat", "tile", "origin", "target", "bot", "reason")


class AppendOnly(TypeError):
    def __init__(self) -> None:
        super().__init__("The log is append-only: an entry can't be changed or deleted.")


class LogQuerySet(models.QuerySet["LogEntry"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise AppendOnly

    def delete(self) -> NoReturn:
        raise AppendOnly


class LogEntry(models.Model):
    """What was done, and nothing that follows from it: cards and tiles come from the replay."""

    # Widest columns first, since PostgreSQL pads between them and a game has many entries.
    at = models.DateTimeField()
    deadline = models.DateTimeField(null=True)
    game = models.ForeignKey(Game, models.CASCADE, related_name="log", db_index=False)
    version = models.PositiveIntegerField()
    seat = models.PositiveSmallIntegerField(null=True)
    type = models.CharField(max_length=16)
    by = models.CharField(max_length=8)
    # Null as in the engine's `Entry`, and because a null takes less room than an empty text.
    tile = models.CharField(max_length=32, null=True)  # noqa: DJ001
    origin = models.CharField("from", max_length=3, null=True)  # noqa: DJ001
    target = models.CharField("to", max_length=3, null=True)  # noqa: DJ001
    bot = models.CharField(max_length=16, null=True)  # noqa: DJ001
    reason = models.CharField(max_length=16, null=True)  # noqa: DJ001

    objects = LogQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "log entries"
        constraints = [
            models.UniqueConstraint(fields=["game", "version"], name="one_entry_per_version"),
        ]

    def __str__(self) -> str:
        return f"{self.version}: {self.type}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise AppendOnly
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise AppendOnly


@lru_cache(maxsize=16384)
def read_entry(
    kind: str,
    seat: int | None,
    tile: str | None,
    origin: str | None,
    target: str | None,
    bot: str | None,
    reason: str | None,
) -> Entry:
    """The engine's entry for a row's columns. All games share the same few thousand entries."""
    return Entry(
        EntryType(kind),
        seat,
        Tile(tile) if tile else None,
        BY_NAME[origin] if origin else None,
        BY_NAME[target] if target else None,
        BotLevel(bot).value if bot else None,
        EndReason(reason) if reason else None,
    )


class IdempotencyKey(models.Model):
    """Where a request left a game. A repeat is answered by replaying to that version."""

    digest = models.UUIDField(primary_key=True, help_text="Of the caller and the key.")
    request_digest = models.UUIDField(null=True)
    # Null if the request made something else.
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+", db_index=False)
    version = models.PositiveIntegerField(default=0)
    # What else it made, such as a ticket or a message.
    created_pk = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["game"], name="keys_by_game")]

    @staticmethod
    def hash(text: str) -> UUID:
        """Half of a SHA-256, in the smallest column that holds it."""
        return UUID(bytes=hashlib.sha256(text.encode()).digest()[:16])
