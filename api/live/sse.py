"""A game's log, or the feed of events, as Server-Sent Events."""

import asyncio
from contextlib import aclosing, suppress
from typing import Any

from django.conf import settings

from api.http.asgi import Receive, Send
from api.http.replies import Reply
from api.live.following import follow
from games.common.errors import Problem
from games.events.shapes import FeedEvent
from games.play.shapes.log import LogEntry
from games.streams.feeds import Feed


async def stream(feed: Feed[Any], reply: Reply, receive: Receive, send: Send) -> None:
    async def write(text: str, *, more: bool = True) -> None:
        await send({"type": "http.response.body", "body": text.encode(), "more_body": more})

    async def send_entries() -> None:
        try:
            async with aclosing(follow(feed, until_shutdown=True)) as batches:
                async for entries in batches:
                    await write("".join(map(_format_event, entries)))
        except Problem as problem:
            # The error is sent as a comment, since a client reads every event as an entry. It gets
            # the whole error when it reconnects.
            await write(f": closed: {problem.code}\n\n")
        await write("", more=False)

    async def wait_for_hang_up() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    await send({"type": "http.response.start", "status": 200, "headers": reply.encode_headers()})
    await write(reply.body.decode())
    tasks = [asyncio.create_task(send_entries()), asyncio.create_task(wait_for_hang_up())]
    try:
        with suppress(ConnectionError):
            while True:
                seconds = settings.KINGDOM_HEARTBEAT_SECONDS
                done, _ = await asyncio.wait(
                    tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED
                )
                if done:
                    return done.pop().result()
                await write(": heartbeat\n\n")
    finally:
        for task in tasks:
            task.cancel()


def _format_event(item: LogEntry | FeedEvent) -> str:
    cursor = item.version if isinstance(item, LogEntry) else item.cursor
    return f"id: {cursor}\ndata: {item.model_dump_json()}\n\n"
