"""Making the requests that the access test lists. Each `ask` gives a status and a text."""

import json
import re
from contextlib import nullcontext
from unittest import mock

from asgiref.sync import async_to_sync, sync_to_async
from pydantic.alias_generators import to_camel

from api.graphql.core.context import Context
from api.graphql.schema import schema
from api.http import errors
from api.http.callers import RequestInfo
from games.streams.feeds import read_together
from tests.support.client import graphql_code


def ask_by_rest(world, find_body):
    def ask(caller, request):
        method, path = request.format(bob="bob", dan="dan", **vars(world)).split()
        response = caller.request(method, path, json=find_body(request))
        return response.status_code, response.text

    return ask


def ask_by_graphql(world, find_body):
    variables = vars(world) | {
        "bob": "bob",
        "reported": world.report,
        "queue": {"name": "One", "seats": 2, "turnSeconds": 60},
        "build": [{"type": "BUILD", "to": "E4"}],
        "table": find_body("POST /games"),
        "link": find_body("POST /links"),
        "session": {"app": world.app, "idToken": world.id_token},
        "proof": {"idToken": world.id_token},
        "report": find_body("POST /reports") | {"reason": "SPAM"},
        "said": {"text": "Hi"},
        "deal": {"bots": ["EASY"], "closesAt": find_body("POST /challenges")["closes_at"]},
        "cup": {"name": "Cup", "seats": 2, "rounds": 1, "turnSeconds": 60},
        "position": find_body("POST /score"),
        "texts": {"texts": [{"type": "TURN_STARTED", "title": "T", "body": "B"}]},
        "away": find_body("PUT /me/vacation"),
        "account": {
            to_camel(k): v for k, v in find_body("PUT /app/firebase").items() if k != "type"
        },
    }
    types = {
        "build": "[ActionInput!]",
        "code": "String",
        "queue": "LadderInput",
        "link": "LinkInput",
        "session": "SessionInput",
        "proof": "IdentityInput",
        "report": "ReportInput",
        "said": "MessageInput",
        "deal": "ChallengeInput",
        "cup": "TournamentInput",
        "position": "PositionInput",
        "texts": "NotificationTextsInput",
        "away": "VacationInput",
        "account": "FirebaseInput",
        "record": "JSON",
        "table": "GameInput",
    }

    def ask(caller, request):
        operation, _, fragments = request.partition("\n")
        kind, field = operation.split(maxsplit=1)
        used = {name: variables[name] for name in re.findall(r"\$(\w+)", field)}
        declared = " ".join(f"${name}: {types.get(name, 'ID')}!" for name in used)
        query = f"{kind} {declared and f'({declared})'} {{ {field} }} {fragments}"
        if kind == "subscription":
            answer = hear_first(caller, query, used)
        else:
            answer = caller.graphql(query, **used)
        status = errors.STATUSES.get(graphql_code(answer), 422) if "errors" in answer else 200
        return status, json.dumps(answer)

    return ask


def hear_first(caller, query, variables):
    """What a subscription sends at once, read on this thread, which holds the test's rows."""
    headers = {f"HTTP_{k.upper().replace('-', '_')}": v for k, v in caller.credentials.items()}
    sender = RequestInfo.from_environ(headers)
    context = Context.admit(sender)

    async def run_here(sender, work):
        return await sync_to_async(work)()

    async def read_once(feed):
        [outcome] = await sync_to_async(read_together)([feed])
        if isinstance(outcome, Exception):
            raise outcome
        yield outcome

    async def listen():
        results = [result async for result in await schema.subscribe(query, variables, context)]
        found = [error.formatted for result in results for error in result.errors or ()]
        return {"errors": found} if found else {"data": [result.data for result in results]}

    here = {
        "serving": mock.Mock(serve=run_here),
        "follow": read_once,
        "pace": lambda *_: nullcontext(),
    }
    with mock.patch.multiple("api.graphql.subscriptions", **here):
        return async_to_sync(listen)()
