"""A client that can keep thousands of requests in flight on a small part of one core."""

import asyncio
import json
import re
import uuid
from functools import partial

FIRST_GAME = {"preset": "first_game", "cards": ["grass"]}
# It is stored like any move, and leaves the game ready for the same again.
BUILD_AND_UNDO = {"actions": [{"type": "build", "to": "E4"}, {"type": "undo"}]}


def write_request(key, method, path, body=None, player=None):
    content = json.dumps(body).encode() if body else b""
    lines = [
        f"{method} {path if path == '/graphql' else '/api/v1' + path} HTTP/1.1",
        "Host: localhost",
        f"Authorization: Bearer {key}",
        f"Idempotency-Key: {uuid.uuid4().hex}",
        "Content-Type: application/json",
        f"Content-Length: {len(content)}",
        *([f"X-Player: {player}"] if player else []),
    ]
    return "\r\n".join([*lines, "", ""]).encode() + content


class LightClient:
    def __init__(self, port, address=None):
        """It sends from this `address` on loopback, if it is given one."""
        self.port, self.idle = port, []
        self.connect = partial(
            asyncio.open_connection, "127.0.0.1", port, local_addr=address and (address, 0)
        )

    async def send(self, request, seconds):
        """The answer's status, or None if it took too long and the connection was closed."""
        return (await self.exchange(request, seconds))[0]

    async def exchange(self, request, seconds):
        """That status, and the answer's body."""
        writer = None
        try:
            async with asyncio.timeout(seconds):
                # The server closes a connection that has been idle for long.
                while (opened := self.idle.pop() if self.idle else None) and opened[0].at_eof():
                    opened[1].close()
                reader, writer = opened or await self.connect()
                writer.write(request)
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        except (TimeoutError, OSError, asyncio.IncompleteReadError):
            if writer:
                writer.close()
            return None, b""
        self.idle.append((reader, writer))
        return int(head[9:12]), body

    async def repeat(self, write, callers, seconds):
        """Each caller sends its next request once it has an answer. Gives all statuses."""
        stop_at, statuses = asyncio.get_running_loop().time() + seconds, []

        async def call():
            while asyncio.get_running_loop().time() < stop_at:
                statuses.append(await self.send(write(), 60))

        await asyncio.gather(*(call() for _ in range(callers)))
        return statuses

    async def flood(self, write, rate, seconds, timeout):
        """Send at a steady rate, whatever comes back. Gives all statuses."""
        loop, sent = asyncio.get_running_loop(), []
        began = loop.time()
        for number in range(round(rate * seconds)):
            await asyncio.sleep(max(0, began + number / rate - loop.time()))
            sent.append(asyncio.create_task(self.send(write(), timeout)))
        return await asyncio.gather(*sent)

    def close(self):
        while self.idle:
            self.idle.pop()[1].close()
