"""What has been announced to one stream, and is still to be dealt with."""

import asyncio

from pydantic import BaseModel

# A stream that is further behind than this reads the database, and holds no more in memory.
MAX_PARCELS = 16


class Inbox:
    def __init__(self) -> None:
        self._parcels: list[BaseModel] = []
        self._must_read = False
        self._has_mail = asyncio.Event()

    def put(self, parcel: BaseModel | None = None) -> None:
        """With no parcel, the stream must read the database."""
        if parcel and len(self._parcels) < MAX_PARCELS:
            self._parcels.append(parcel)
        else:
            self._must_read = True
        self._has_mail.set()

    async def get(self) -> BaseModel | None:
        """Wait for the next parcel, or for None."""
        while not (self._must_read or self._parcels):
            self._has_mail.clear()
            await self._has_mail.wait()
        return None if self._must_read else self._parcels.pop(0)

    def clear(self) -> None:
        """Call this before a read, which will find all that has been announced so far."""
        self._parcels, self._must_read = [], False
