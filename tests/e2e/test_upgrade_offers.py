"""Java's HttpClient and `curl --http2` offer to switch to HTTP/2. The offer is ignored."""

import asyncio
import json
import socket
from http.client import HTTPResponse
from unittest import mock

import pytest

from api.bridge import Bridge

OFFER = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAA"
BODY = '{"ttl_seconds": 60, "scope": "read"}'
SIZED = f"Content-Length: {len(BODY)}\r\n\r\n{BODY}"
CHUNKED = f"Transfer-Encoding: chunked\r\n\r\n{len(BODY):x}\r\n{BODY}\r\n0\r\n\r\n"


def read_answer(connection):
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())


@pytest.mark.parametrize("body", [SIZED, CHUNKED], ids=["sized", "chunked"])
@pytest.mark.parametrize("packet", [10_000, 7], ids=["whole", "in pieces"])
@pytest.mark.parametrize(
    ("offer", "requests"),
    [(OFFER, 2), ("Connection: upgrade, close\r\nUpgrade: websocket", 1)],
    ids=["h2c", "websocket"],
)
def test_the_body_of_a_request_with_an_offer_is_read(
    server, app_key, add_player, offer, requests, body, packet
):
    name, _ = add_player()
    head = f"POST /api/v1/players/{name}/tokens HTTP/1.1\r\nHost: localhost\r\n{offer}\r\n"
    request = f"{head}Authorization: Bearer {app_key}\r\n{body}".encode()

    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for _ in range(requests):
            for start in range(0, len(request), packet):
                connection.sendall(request[start : start + packet])
            status, token = read_answer(connection)

            assert (status, token["scope"]) == (201, "read")


def test_a_body_shorter_than_its_length_is_never_acted_on():
    handler, send = mock.Mock(), mock.AsyncMock()
    receive = mock.AsyncMock(return_value={"type": "http.request", "body": b"{}"})
    headers = [(b"content-length", b"20")]
    scope = {"type": "http", "method": "PATCH", "path": "/api/v1/me", "headers": headers}

    asyncio.run(Bridge(handler, None, mock.Mock(), None)(scope, receive, send))

    start, body = (call.args[0] for call in send.call_args_list)
    assert (start["status"], json.loads(body["body"])["code"]) == (400, "invalid_request")
    handler.assert_not_called()
