"""What a journal hands to streams, so that those which are up to date need not read the game.

Log entries are the same for every viewer, and go to every process. A game's rows hold secrets and
personal data, so they stay in this process, and a stream elsewhere that needs them reads them.
"""

from collections.abc import Hashable
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel, Field, InstanceOf

from engine.names import ENDED, Status
from games.common.enums import EventType
from games.play.entries import present_entry
from games.play.journal import Journal
from games.play.replays import Replayed, has_creator_left
from games.play.shapes.log import LogEntry
from games.runtime.announcements import Announcement, Topic

# A version of a game, and its time. After a restore from backup, a version is used again later.
Moment = tuple[int, datetime]
LocalGame = Annotated[InstanceOf[Replayed] | None, Field(exclude=True)]


class NewEntries(BaseModel):
    after: Moment
    entries: list[LogEntry]
    is_over: bool
    game: LocalGame = None

    @property
    def moment(self) -> Moment:
        return self.entries[-1].version, self.entries[-1].at

    @cached_property
    def views(self) -> dict[Hashable, Any]:
        """The game as streams have shown it, for other streams whose viewers see the same."""
        return {}


class NewEvents(BaseModel):
    """A player has new events in one game. They have no place in the feed yet."""

    # Each with the version of the game that it tells of.
    events: list[tuple[EventType, int]]
    game: LocalGame = None


def list_announcements(journal: Journal) -> list[Announcement]:
    row, told = journal.game, []
    # Any other game needs a query to be shown.
    is_whole = row.status == Status.ACTIVE and not has_creator_left(row, journal.seats)
    game = journal.replayed if is_whole and journal.steps and row.damaged_version is None else None
    if journal.steps:
        told.append(Announcement(Topic("game", row.pk), _pack_entries(journal, game)))
    if journal.events:
        told.append(Announcement(Topic("events", row.app_id)))
    for pk in {pk for event in journal.events for pk in event.player_pks}:
        own = [(e.type, e.version or 0) for e in journal.events if pk in e.player_pks]
        told.append(Announcement(Topic("news", pk), NewEvents(events=own, game=game)))
    return told


def _pack_entries(journal: Journal, game: Replayed | None) -> NewEntries | None:
    entries = []
    for _, _, by, at, deadline, states in journal.steps:
        # At a waiting table, a viewer may lose their seat, and with it their right to watch.
        if states is None or states[0].table.status is Status.WAITING:
            return None
        log, with_gold = journal.history.log, journal.game.running_scores
        entries.append(present_entry(log, states, at, by, deadline, with_gold=with_gold))
    after = journal.before["version"], journal.before["updated_at"]
    return NewEntries(after=after, entries=entries, is_over=journal.game.status in ENDED, game=game)
