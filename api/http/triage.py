"""Guessing what a request is before it has a thread. A wrong guess only changes how it queues."""

import re
from collections.abc import Hashable

from api.http.dispatcher import Job, Priority

MAX_CREDENTIALS_KNOWN = 50_000

_GAME_ID = rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_MOVE = re.compile(rb"POST /api/v1/games/(%s)/" % _GAME_ID)
_SIGN_IN = re.compile(rb"POST /api/v1/(sessions|me/identities)")
_BULK = re.compile(rb"POST /api/v1/records|GET /admin|GET /graphql|GET /api/v1/")
_SMALL_READ = re.compile(
    rb"GET /api/v1/"
    rb"(me|app|rules|events/stream|(games|players|tickets|tournaments)/[^/]+"
    rb"|games/[^/]+/(stream|hint))/?$"
)
# A persisted query has no text, but a move's variables give it away.
_OPERATION = re.compile(rb'mutation|subscription|"actions"')

# The app that each credential, by its hash, was last found to belong to. It grants nothing.
_apps: dict[int, int] = {}


def remember_app(authorization: str | None, app_pk: int) -> None:
    if len(_apps) >= MAX_CREDENTIALS_KNOWN:
        _apps.clear()
    _apps[hash(authorization)] = app_pk


def find_tenant(authorization: str | None) -> Hashable:
    """Credentials that this process has not yet seen share one queue."""
    return _apps.get(hash(authorization), "unknown")


def triage_http(method: str, path: bytes, authorization: str | None, body: bytes) -> Job:
    line = b"%s %s" % (method.encode().replace(b"HEAD", b"GET"), path)
    if line.startswith(b"POST /graphql"):
        return triage_graphql(authorization, body)
    tenant = "admin" if path.startswith(b"/admin") else find_tenant(authorization)
    if move := _MOVE.match(line):
        return Job(Priority.MOVE, tenant, move[1])
    if _SIGN_IN.match(line) and b"kd_refresh_" not in body:
        return Job(Priority.SMALL, tenant, calls_out=True)
    is_bulk = _BULK.match(line) and not _SMALL_READ.match(line)
    return Job(Priority.BULK if is_bulk else Priority.SMALL, tenant)


def triage_graphql(authorization: str | None, operation: bytes) -> Job:
    tenant = find_tenant(authorization)
    # In a JSON Web Token, this is where the claims begin.
    if b".eyJ" in operation or b"idToken" in operation:
        return Job(Priority.SMALL, tenant, calls_out=True)
    kind = _OPERATION.search(operation)
    if kind is None or b"importRecord" in operation:
        return Job(Priority.BULK, tenant)
    if kind[0] == b"subscription":
        return Job(Priority.SMALL, tenant)
    # An idempotency key may look like an id too, so only a named one counts.
    game = re.search(rb"(?i:game|id)\W{1,8}(%s)" % _GAME_ID, operation)
    return Job(Priority.MOVE, tenant, game[1]) if game else Job(Priority.SMALL, tenant)
