"""The one way to call an address that a customer chose."""

import asyncio
import atexit
import ssl
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple, TypeVar

import aiohttp
from django.conf import settings
from django.utils.http import parse_http_date_safe
from yarl import URL

from games.runtime.addresses import GuardedResolver, Refused, check_url

_BODY_SECONDS = 0.2
_GET_SECONDS = 5
_MAX_DOCUMENT_BYTES = 256 * 1024
_QUOTED_LENGTH = 300

T = TypeVar("T")
Get = Callable[[str], Awaitable[bytes]]


class Message(NamedTuple):
    headers: Mapping[str, str]
    body: bytes


class Outcome(NamedTuple):
    status: int | None
    # Empty if the message was accepted.
    error: str
    # How many seconds the receiver asked us to wait.
    retry_after: float | None = None
    # The answer, if it was short and came at once.
    body: bytes = b""

    def quote(self, reason: str = "") -> "Outcome":
        """Add the receiver's reason, or else its whole answer, to an error that will be logged."""
        words = " ".join((reason or self.body.decode(errors="replace")).split())[:_QUOTED_LENGTH]
        return self._replace(error=f"{self.error} {words!a}") if self.error and words else self


Post = Callable[[str, Message], Awaitable[Outcome]]


def post(url: str, message: Message) -> Future[Outcome]:
    """Start a POST. It has one time limit, from the look-up to the status line."""
    client = _get_client()
    return client.start(client.try_post(url, message))


def start(job: Callable[[Get], Coroutine[None, None, T]]) -> Future[T]:
    """Start a job that reads small documents, with the function that it is given."""
    client = _get_client()
    return client.start(job(client.get))


def start_posting(job: Callable[[Post], Coroutine[None, None, T]]) -> Future[T]:
    """Start a job that makes POSTs, with the function that it is given."""
    client = _get_client()
    return client.start(job(client.try_post))


def close() -> None:
    """Drop the kept connections and look-ups."""
    global _client
    with _client_lock:
        client, _client = _client, None
    if client:
        client.close()


class _Client:
    """One event loop for the process's calls, so that they can share connections."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="outbound", daemon=True).start()
        self._session = asyncio.run_coroutine_threadsafe(self._open(), self._loop).result()

    def start(self, call: Coroutine[None, None, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(call, self._loop)

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._session.close(), self._loop).result(5)
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _open(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            resolver=GuardedResolver(), ssl=_get_tls(), limit=0, keepalive_timeout=30
        )
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            # Nothing is unpacked, since a small answer could unpack to a huge one.
            auto_decompress=False,
            headers={"Accept-Encoding": "identity"},
            timeout=aiohttp.ClientTimeout(),
        )

    async def get(self, url: str) -> bytes:
        target = _read_target(url, settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE)
        body = b""
        async with (
            asyncio.timeout(_GET_SECONDS),
            self._session.get(target, allow_redirects=False) as response,
        ):
            if response.status != 200:
                raise Refused(f"It answered {response.status}.")
            async for chunk in response.content.iter_any():
                if len(body := body + chunk) > _MAX_DOCUMENT_BYTES:
                    raise Refused(f"Its answer is over {_MAX_DOCUMENT_BYTES} bytes.")
        return body

    async def try_post(self, url: str, message: Message) -> Outcome:
        seconds = settings.KINGDOM_WEBHOOK_SECONDS
        try:
            target = _read_target(url, settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE)
            async with asyncio.timeout(seconds):
                response = await self._post(target, message)
        except TimeoutError:
            return Outcome(None, f"No answer within {seconds} seconds.")
        except Refused as refusal:
            return Outcome(None, str(refusal))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # The text can quote what the receiver sent, so keep it short and printable.
            cause = error.__cause__ or getattr(error, "message", error)
            return Outcome(None, f"{type(error).__name__}: {str(cause)[:200]!a}")
        return _judge(response)._replace(body=await _finish(response))

    async def _post(self, url: URL, message: Message) -> aiohttp.ClientResponse:
        send = partial(
            self._session.post,
            url,
            data=message.body,
            headers=message.headers,
            allow_redirects=False,
        )
        try:
            return await send()
        except aiohttp.ClientConnectorError:
            raise
        except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, ConnectionResetError):
            # The receiver may have closed a kept connection just as we used it.
            return await send()


_client: _Client | None = None
_client_lock = threading.Lock()
atexit.register(close)


def _get_client() -> _Client:
    global _client
    with _client_lock:
        _client = _client or _Client()
        return _client


@lru_cache(maxsize=256)
def _read_target(url: str, relaxed: bool) -> URL:
    """The cache needs `relaxed` in its key, since the check depends on it."""
    return URL(str(check_url(url)), encoded=True)


async def _finish(response: aiohttp.ClientResponse) -> bytes:
    """A connection is used again only if the body has ended. A slow or long one closes it."""
    body = b""
    with suppress(TimeoutError, aiohttp.ClientError, OSError):
        async with asyncio.timeout(_BODY_SECONDS):
            await response.content.wait_eof()
        body = response.content.read_nowait()
    response.release()
    return body


def _judge(response: aiohttp.ClientResponse) -> Outcome:
    status = response.status
    if 200 <= status < 300:
        return Outcome(status, "")
    hint = "; redirects are not followed" if 300 <= status < 400 else ""
    wait = _read_retry_after(response.headers.get("Retry-After", "").strip())
    return Outcome(status, f"The receiver answered {status}{hint}.", wait)


def _read_retry_after(text: str) -> float | None:
    """Read the header, which is either a number of seconds or a date."""
    if text.isascii() and text.isdigit():
        return float(text[:12])
    date = parse_http_date_safe(text)
    return None if date is None else max(0, date - time.time())


@cache
def _get_tls() -> ssl.SSLContext:
    return ssl.create_default_context()
