import asyncio
from unittest import mock

import pytest

from api.live.wire import send_or_drop


def test_a_reader_whose_buffer_stays_full_is_dropped(settings):
    settings.KINGDOM_SLOW_READER_SECONDS = 0.05

    class Protocol:
        transport = mock.Mock()

        async def send(self, message):
            await asyncio.Event().wait()

    with pytest.raises(ConnectionAbortedError):
        asyncio.run(send_or_drop(Protocol().send, {}))

    Protocol.transport.abort.assert_called_once()
