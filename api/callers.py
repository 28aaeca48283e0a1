"""From the headers of a request to its `Caller`."""

from games import access
from games.access import Caller
from games.errors import Code, Problem


def identify(authorization: str | None, player_id: str | None) -> Caller:
    scheme, _, secret = (authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        detail = "Send the header `Authorization: Bearer <app key or player token>`."
        raise Problem(Code.UNAUTHENTICATED, detail)
    # An empty X-Player is refused as a bad id. Ignoring it would hand out the app's own powers.
    return access.identify(secret.strip(), None if player_id is None else player_id.strip())
