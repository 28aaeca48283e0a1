"""What a caller did wrong, with a stable code. `api.http.errors` turns it into an answer."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from engine.errors import Refusal, Rule


class Code(StrEnum):
    """The error codes that are not rules of the game."""

    INVALID_REQUEST = "invalid_request"
    UNAUTHENTICATED = "unauthenticated"
    TOKEN_EXPIRED = "token_expired"
    FORBIDDEN = "forbidden"
    BANNED = "banned"
    MUTED = "muted"
    NOT_OWNED = "not_owned"
    BLOCKED_WORD = "blocked_word"
    PRECONDITION_FAILED = "precondition_failed"
    NOT_FOUND = "not_found"
    METHOD_NOT_ALLOWED = "method_not_allowed"
    REQUEST_TIMEOUT = "request_timeout"
    STALE_VERSION = "stale_version"
    HISTORY_CHANGED = "history_changed"
    CURSOR_EXPIRED = "cursor_expired"
    GAME_DAMAGED = "game_damaged"
    IDENTITY_TAKEN = "identity_taken"
    CHALLENGE_NOT_OPEN = "challenge_not_open"
    TOURNAMENT_NOT_OPEN = "tournament_not_open"
    LADDER_NOT_OPEN = "ladder_not_open"
    REPORT_CLOSED = "report_closed"
    CONSENT_NEEDED = "consent_needed"
    TOURNAMENT_FULL = "tournament_full"
    TOO_FEW_PLAYERS = "too_few_players"
    QUOTA_REACHED = "quota_reached"
    TOO_LARGE = "too_large"
    RATE_LIMITED = "rate_limited"
    IDEMPOTENCY_KEY_REUSED = "idempotency_key_reused"
    INVALID_RECORD = "invalid_record"
    INTERNAL_ERROR = "internal_error"
    UNAVAILABLE = "unavailable"
    OVERLOADED = "overloaded"


class Fault(NamedTuple):
    pointer: str
    detail: str


class Problem(Exception):
    def __init__(
        self,
        code: Code | Rule,
        detail: str,
        /,
        *,
        pointer: str | None = None,
        faults: Sequence[Fault] = (),
        **params: object,
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.params = params
        self.faults = list(faults) if pointer is None else [Fault(pointer, detail)]

    @classmethod
    def from_refusal(cls, refusal: Refusal) -> "Problem":
        problem = cls(refusal.rule, refusal.detail, pointer=refusal.pointer)
        problem.params = dict(refusal.params)
        if refusal.action is not None:
            problem.params["action"] = refusal.action
            problem.faults = [Fault(f"/actions/{refusal.action}", refusal.detail)]
        return problem

    @classmethod
    def from_faults(cls, faults: Sequence[Fault]) -> "Problem":
        first = faults[0]
        detail = f"{first.pointer or 'The request'}: {first.detail}"
        if len(faults) > 1:
            detail += " More is wrong; see `errors`."
        return cls(Code.INVALID_REQUEST, detail, faults=faults)
