"""The kinds of request. Each view says which kind a request is, before it has a thread."""

from collections.abc import Callable
from typing import Final, Literal, NamedTuple

# A move is far smaller than this, even with 32 actions and a GraphQL query.
MAX_CHEAP_BYTES = 16 * 1024


class Move(NamedTuple):
    game_id: str
    idempotency_key: str | None
    # Only a cheap move joins a batch, since all of a batch's moves wait for each other.
    is_cheap: bool


ORDINARY: Final = "ordinary"
# It may have to wait for an identity provider.
SIGN_IN: Final = "sign-in"

Kind = Move | Literal["ordinary", "sign-in"]
# If finding the kind would hold up the event loop, a view gives a function that finds it.
Classified = Kind | Callable[[], Kind]


def find_game_id(kind: Classified) -> str | None:
    """The game that the request is a move in, if it is one. Call this on a thread."""
    found = kind() if callable(kind) else kind
    return found.game_id if isinstance(found, Move) else None
