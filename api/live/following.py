"""Following one feed, for a stream or a subscription."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import ExitStack
from typing import TypeVar

from django.db import InterfaceError, OperationalError
from django.utils import timezone

from api.live.hub import Hub, get_hub
from api.live.inbox import Inbox
from api.live.pacing import take_turn
from games.models import Token
from games.play.handover import NewEvents
from games.streams.feeds import Feed

RETRY_SECONDS = 1

T = TypeVar("T")


async def follow(feed: Feed[T], *, until_shutdown: bool = False) -> AsyncGenerator[Sequence[T]]:
    """A feed's items as they come, in batches. Raises a `Problem` once it may not be read.

    A subscription must not end at a shutdown, or its client would take it as complete. The server
    closes its socket instead, and the client subscribes again.
    """
    hub, credential = get_hub(), feed.caller.credential
    with hub.watch(feed.topics) as inbox, ExitStack() as timers:
        if isinstance(credential, Token):
            # A moment late, since the loop's clock and the token's are not the same one.
            life = (credential.expires_at - timezone.now()).total_seconds() + 0.01
            timers.callback(asyncio.get_running_loop().call_later(life, inbox.put).cancel)
        inbox.put()
        while not (feed.is_over or (until_shutdown and hub.is_closing)):
            parcel = None if feed.has_more else await inbox.get()
            if isinstance(parcel, NewEvents) and feed.needs_positions:
                hub.number_events(feed.caller.app.pk)
            items = feed.take(parcel) if parcel else None
            if items is None:
                items = await _read(hub, feed, inbox)
            if items:
                yield items
            # An idle stream would otherwise keep its last batch, which may be a whole log.
            del items, parcel


async def _read(hub: Hub, feed: Feed[T], inbox: Inbox) -> Sequence[T]:
    if not feed.has_more:
        await hub.wait_for_others(feed)
    inbox.clear()
    try:
        async with take_turn(feed.caller):
            return await hub.read(feed)
    except (OperationalError, InterfaceError):
        await asyncio.sleep(RETRY_SECONDS)
        inbox.put()
        return ()
