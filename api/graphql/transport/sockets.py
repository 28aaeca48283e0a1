"""GraphQL over a WebSocket. Strawberry speaks the protocol; this adds HTTP's checks."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import ExitStack, aclosing, suppress
from datetime import timedelta
from functools import partial
from typing import Any, cast

from graphql import GraphQLError
from strawberry.http.exceptions import WebSocketDisconnected
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL, GRAPHQL_WS_PROTOCOL
from strawberry.subscriptions.protocols.graphql_transport_ws import handlers
from strawberry.types import ExecutionResult
from strawberry.types.execution import PreExecutionError
from strawberry.types.unset import UNSET

from api.graphql.core.context import Context
from api.graphql.core.errors import rewrite
from api.graphql.schema import schema
from api.graphql.transport.classifying import classify
from api.graphql.transport.frames import LegacySocket, Socket
from api.graphql.transport.operations import Operation, execute, read_operation
from api.http import callers, errors, limits
from api.http.asgi import Receive, Scope, Send, drop_slow_reader, read_headers
from api.http.callers import RequestInfo
from api.http.kinds import Classified, find_game_id
from api.http.request_ids import begin_request
from api.live.following import follow
from api.live.slots import hold_slot
from games.accounts.callers import Caller, require_unbanned
from games.common.errors import Code, Problem
from games.streams.feeds import CredentialFeed

INIT_TIMEOUT = timedelta(seconds=10)
MAX_OPERATIONS = 100

# The protocol's own codes where it has them, and otherwise the standard "try again later".
_CLOSE_CODES: dict[str, int] = {
    Code.INVALID_REQUEST: 4400,
    Code.RATE_LIMITED: 1013,
    Code.QUOTA_REACHED: 1013,
    Code.UNAVAILABLE: 1013,
    Code.OVERLOADED: 1013,
    Code.INTERNAL_ERROR: 4500,
}
_FORBIDDEN = 4403
# In order of preference.
_SOCKETS = {GRAPHQL_TRANSPORT_WS_PROTOCOL: Socket, GRAPHQL_WS_PROTOCOL: LegacySocket}


async def serve_socket(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    protocol = next((name for name in _SOCKETS if name in scope["subprotocols"]), None)
    if scope["path"].rstrip("/") != "/graphql" or protocol is None:
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept", "subprotocol": protocol})
    begin_request()
    query = {"QUERY_STRING": scope.get("query_string", b"").decode("latin-1")}
    sender = RequestInfo.from_environ(read_headers(scope) | query)
    await Connection(_SOCKETS[protocol](receive, drop_slow_reader(scope, send), sender)).serve()


class Connection(handlers.BaseGraphQLTransportWSHandler[Any, None]):
    """Strawberry's handler calls a view and a schema. This class is both, to run our checks."""

    def __init__(self, socket: Socket) -> None:
        stand_in = cast("Any", self)
        super().__init__(stand_in, socket, {}, None, stand_in, INIT_TIMEOUT)
        self._sender, self._socket, self._dispatch = socket.sender, socket, socket.dispatch
        self._caller: Caller | None = None
        self._held = ExitStack()

    async def serve(self) -> None:
        with self._held:
            try:
                await self.handle()
            except Exception as error:
                await self._close_for(error)

    async def on_ws_connect(self, context: dict[str, Any]) -> object:
        params = context["connection_params"]
        # Some clients put them under `headers`.
        headers = params["headers"] if isinstance(params.get("headers"), dict) else {}
        given = {name.lower(): value for name, value in (headers | params).items()}
        secret = given.get("authorization", self._sender.authorization)
        player_id = given.get("x-player", self._sender.player_id)
        app_id = given.get("x-app", self._sender.app_id)
        if not all(isinstance(value, str | None) for value in (secret, player_id, app_id)):
            detail = "Authorization, X-Player and X-App must be strings."
            raise Problem(Code.INVALID_REQUEST, detail)
        self._sender = self._sender._replace(
            authorization=secret, player_id=player_id, app_id=app_id
        )
        self._socket.sender = self._sender
        self._caller = require_unbanned(await self._dispatch(partial(callers.admit, self._sender)))
        self._held.enter_context(hold_slot(self._caller))
        self._held.callback(asyncio.create_task(self._close_when_revoked(self._caller)).cancel)
        return UNSET

    async def handle_message(self, message: Any) -> None:
        """Every message counts against the rate limits; an operation does so as it is admitted."""
        if message["type"] == "subscribe" and self._caller:
            if len(self.operations) >= MAX_OPERATIONS:
                detail = f"A connection runs {MAX_OPERATIONS} operations at once at most."
                raise Problem(Code.QUOTA_REACHED, detail)
        elif self._caller:
            # Stopping an operation must work even for a caller who is over the limit.
            stops_one = message["type"] == "complete" and message["id"] in self.operations
            if not stops_one:
                await self._dispatch(partial(limits.charge_caller, self._caller))
        elif message["type"] != "connection_init":
            await self._dispatch(partial(limits.charge_anonymous, self._sender.address))
        await super().handle_message(message)

    async def stream(
        self, query: object, variable_values: object, operation_name: object, **unused: object
    ) -> AsyncGenerator[ExecutionResult]:
        return self._run(
            {"query": query, "variables": variable_values, "operationName": operation_name}
        )

    async def _run(self, payload: object) -> AsyncGenerator[ExecutionResult]:
        # Strawberry would answer an exception with `complete`, as if all had gone well.
        try:
            kind = classify(payload, len(json.dumps(payload)))
            execute_it = partial(self._execute, payload, kind)
            context, operation, result = await self._dispatch(execute_it, kind)
            if result:
                yield result
                return
            results = await schema.subscribe(
                operation.query, operation.variables, context, operation_name=operation.name
            )
            async with aclosing(results):
                async for result in results:
                    yield result
        except Exception as error:
            refusal = GraphQLError(str(error), original_error=error)
            rewrite(refusal)
            yield PreExecutionError(None, [refusal])

    def _execute(
        self, payload: object, kind: Classified
    ) -> tuple[Context, Operation, ExecutionResult | None]:
        context = Context.admit(self._sender, partial(find_game_id, kind))
        operation = read_operation(payload)
        return context, operation, execute(operation, context)

    async def _close_when_revoked(self, caller: Caller) -> None:
        try:
            async for _ in follow(CredentialFeed(caller)):
                pass
        except Problem as problem:
            await self._close_for(problem)

    async def _close_for(self, error: Exception) -> None:
        problem = errors.to_problem(error)
        with suppress(WebSocketDisconnected):
            code = _CLOSE_CODES.get(problem.code, _FORBIDDEN)
            await self.websocket.close(code, f"{problem.code}: {problem.detail}")
