"""Background loops on the event loop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1


async def keep_running(loop: Callable[[], Awaitable[None]]) -> None:
    """Start a loop again whenever it fails. asyncio would not even log the failure."""
    while True:
        try:
            await loop()
        except Exception:
            logger.exception("A background loop failed, and starts again")
        await asyncio.sleep(RESTART_SECONDS)
