"""Reading an app's events, or those that concern one player, oldest first."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.callers import Caller
from games.accounts.sight import Reader
from games.common.errors import Code, Problem
from games.common.paging import Slice
from games.events.cursors import Place, read_place, write_place
from games.events.presenting import SHOWN_FIELDS, find_named, present_in_feed
from games.events.sequencing import sequence
from games.events.shapes import EventPage, EventsQuery, FeedEvent
from games.models import App, Event, FeedHead, Recipient

KEPT = timedelta(days=30)
# A cursor lasts this much longer, so that one can page on from the very oldest event.
GRACE = timedelta(hours=1)
# Events stay longer still, since one that committed late is dated before those ahead of it.
PRUNED_AFTER = KEPT + 2 * GRACE
NOW, OLDEST = "now", "oldest"


class Events(NamedTuple):
    part: Slice[FeedEvent]
    # Where to go on. At the end of the feed it is the present, so a quiet feed keeps it fresh.
    cursor: str

    def to_page(self) -> EventPage:
        following = self.cursor if self.part.has_more else None
        return EventPage(results=self.part.items, next=following, cursor=self.cursor)


def read_head(app: App) -> FeedHead:
    """The end of the app's feed, once all that is committed has its position."""
    sequence(app.pk)
    return FeedHead.objects.filter(app=app).first() or FeedHead(app=app)


def list_events(caller: Caller, query: EventsQuery, head: FeedHead | None = None) -> Events:
    now, head = timezone.now(), head or read_head(caller.app)
    reader, cursor = Reader.of(caller), query.cursor or query.after
    events = Event.objects.filter(app=caller.app).select_related("game")
    events = events.exclude(type__in=reader.hidden_events)
    if cursor is None or cursor == OLDEST:
        after, events = 0, events.filter(created_at__gte=now - KEPT)
    elif cursor == NOW:
        after = head.position
    else:
        after = _read_position(read_place(cursor, reader), head, now)
    window = {"position__gt": after, "position__lte": head.position}
    index = Recipient.objects.filter(player=caller.player) if caller.player else events
    positions = index.filter(**window).order_by("position").values_list("position", flat=True)
    rows = events.only(*SHOWN_FIELDS, "position", "sequenced_at").order_by("position")
    remaining = positions
    while True:
        # The positions are read first, because PostgreSQL plans a subquery for them badly when a
        # table has just filled.
        found = list(remaining[: query.limit + 1])
        page = list(rows.filter(position__in=found[: query.limit]))
        named, has_more = find_named(page, reader), len(found) > query.limit
        shown = [row for row in page if named.is_whole(row)]
        # If more events follow, the page needs at least one item, because its cursor leads to them.
        if shown or not has_more:
            break
        remaining = positions.filter(position__gte=found[-1])
    items = [present_in_feed(row, named, reader) for row in shown]

    def select_all() -> QuerySet[Event]:
        return events.filter(position__in=positions) if caller.player else events

    part = Slice(items, [item.cursor for item in items], has_more, select_all)
    if has_more:
        return Events(part, items[-1].cursor)
    return Events(part, write_place(Place(head.position, head.sequenced_at, now), to=reader))


def _read_position(place: Place | None, head: FeedHead, now: datetime) -> int:
    if place is None or place.at < now - KEPT - GRACE:
        detail = (
            f"This cursor has expired, or is someone else's. The feed keeps {KEPT.days} days. "
            f"Take a new one with `after={NOW}`, and read your games afresh."
        )
        raise Problem(Code.CURSOR_EXPIRED, detail, days=KEPT.days)
    # A restored database gives its lost positions out again, but later than the cursor says.
    passed = Event.objects.filter(app=head.app_id, position__lte=place.position)
    newest = passed.order_by("-position").values_list("sequenced_at", flat=True).first()
    is_given_again = newest and place.sequenced_at and newest > place.sequenced_at
    if place.position > head.position or is_given_again:
        detail = (
            "The cursor is another app's, or the database has lost events since it was given. "
            f"Take a new one with `after={NOW}`, and read your games afresh."
        )
        raise Problem(Code.HISTORY_CHANGED, detail)
    return place.position
