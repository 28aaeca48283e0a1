"""What the sequencing of events hands to players' streams, so that they need not read the feed."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import OuterRef, Subquery
from pydantic import BaseModel

from games.accounts.sight import WEBHOOK, Reader
from games.events.presenting import depends_on_reader, find_named, present_in_feed
from games.events.shapes import FeedEvent
from games.models import Event, Player, Recipient
from games.runtime.announcements import Announcement, Topic


class NumberedEvents(BaseModel):
    """All of a player's events after one position in the feed, and up to another."""

    after: int | None
    position: int
    events: list[FeedEvent]


def select_newest_position(up_to: int) -> Subquery:
    """For a query of players: the position of each one's newest event."""
    own = Recipient.objects.filter(player=OuterRef("pk"), position__lte=up_to)
    return Subquery(own.order_by("-position").values("position")[:1])


def list_announcements(events: Sequence[Event], after: int) -> list[Announcement]:
    """For events of one app, which have just been given the positions that follow `after`."""
    events_of = defaultdict(list)
    for event in events:
        for pk in event.player_pks:
            events_of[pk].append(event)
    named = find_named([event for event in events if not depends_on_reader(event)], WEBHOOK)
    told = [Announcement(Topic("events", events[0].app_id))]
    players = Player.objects.filter(pk__in=events_of).only("pk")
    for player in players.annotate(newest=select_newest_position(after)):
        own, parcel = events_of[player.pk], None
        if not any(map(depends_on_reader, own)):
            shown = [present_in_feed(event, named, Reader(player)) for event in own]
            parcel = NumberedEvents(
                after=player.newest, position=own[-1].position or 0, events=shown
            )
        told.append(Announcement(Topic("news", player.pk), parcel))
    return told
