"""The shapes of blocks, reports and sanctions."""

from datetime import datetime
from typing import Annotated, Self

from django.utils import timezone
from pydantic import AfterValidator, Field, model_validator

from games.accounts.shapes.players import Player
from games.common.enums import ReportReason, ReportStatus
from games.common.fields import Name, PlayerId, Remark, Time, one_of
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output

RowId = Annotated[Id, Field(max_length=100)]


class BlockedPlayer(Player):
    """A player whom the caller has blocked."""

    blocked_at: datetime
    """Since when."""


class ReportInput(Input):
    """A complaint of another player."""

    player: PlayerId
    """Whom it is about."""
    reason: Annotated[ReportReason, one_of("reason", ReportReason)]
    """What they are reported for."""
    game: RowId | None = None
    """A game in which it happened."""
    message: RowId | None = None
    """The id of a message of theirs."""
    comment: Remark | None = None
    """What happened, in up to 500 characters."""


class Report(Output):
    """A complaint of a player. That player never sees it."""

    id: Id
    """The report's id."""
    created_at: datetime
    """When it was made."""
    reporter: Player
    """Who made it."""
    player: Player
    """Whom it is about."""
    reason: ReportReason
    """What they are reported for."""
    game: Id | None
    """The game in which it happened."""
    message: Id | None
    """The message that it is about."""
    quote: str | None
    """That message's text or phrase."""
    comment: str | None
    """The reporter's own words."""
    status: ReportStatus | None
    """What came of it, shown to the app key alone."""


class ReportsQuery(PageQuery):
    status: Annotated[ReportStatus, one_of("status", ReportStatus)] | None = None
    """Only reports with this status."""


def _check_future(time: datetime) -> datetime:
    if time <= timezone.now():
        raise ValueError("This time has passed.")
    return time


class SanctionInput(Input):
    """The terms of a mute or a ban. They replace those of an earlier one."""

    until: Annotated[Time, AfterValidator(_check_future)] | None = None
    """When it ends by itself. If this is left out, it lasts until it is lifted."""
    reason: Remark | None = None
    """What to tell the player, in up to 500 characters."""


class Verdict(SanctionInput):
    """What to do about a report."""

    status: Annotated[ReportStatus, one_of("status", ReportStatus)]
    """`renamed`, `muted` and `banned` do that to the player. `open` reopens the report."""
    name: Name | None = None
    """With `renamed`, the new name, which stays for 30 days. The default is "Player"."""

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        if self.name and self.status is not ReportStatus.RENAMED:
            raise ValueError("`name` goes only with the status `renamed`.")
        is_sanction = self.status in (ReportStatus.MUTED, ReportStatus.BANNED)
        if (self.until or self.reason) and not is_sanction:
            raise ValueError("`until` and `reason` go only with the status `muted` or `banned`.")
        return self
