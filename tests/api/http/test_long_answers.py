import asyncio

import pytest

from api.http import serving
from api.http.callers import RequestInfo
from api.http.long_answers import send_in_parts
from api.http.replies import Reply
from games.common.errors import Code, Problem


def test_an_answer_whose_part_is_refused_does_not_end_as_if_it_were_whole(monkeypatch):
    outcomes, sent = [(b"[", True), Problem(Code.NOT_FOUND, "Gone."), (b"", False)], []

    async def serve(*unused):
        if isinstance(outcome := outcomes.pop(0), Problem):
            raise outcome
        return outcome

    async def send(message):
        sent.append(message.get("more_body"))

    monkeypatch.setattr(serving, "serve", serve)
    sender = RequestInfo.from_environ({})

    with pytest.raises(RuntimeError):
        asyncio.run(send_in_parts(Reply(200, [], b""), sender, send, {}))

    assert sent == [None, True]
