"""Showing a log entry, whether it was just appended or is read again."""

from collections.abc import Sequence
from datetime import datetime

from engine.formats.games import describe_entry
from engine.scoring import score_game
from engine.state import Entry, State
from engine.view import tell
from games.play.shapes.log import LogEntry


def present_entry(
    log: Sequence[Entry],
    states: tuple[State, State],
    at: datetime,
    by: str,
    deadline: datetime | None,
    *,
    with_gold: bool,
) -> LogEntry:
    """The entry that lies between these two states."""
    described = describe_entry(tell(log, *states), states[1].position.board)
    if with_gold:
        before, after = ([score.gold for score in score_game(state)] for state in states)
        described["gold"] = after if after != before else None
    return LogEntry.model_validate(described | {"at": at, "by": by, "deadline": deadline})
