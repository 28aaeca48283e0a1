"""Which players may play with an expansion that the app sells."""

from collections.abc import Iterable

from games.common.enums import ExpansionAccess
from games.common.errors import Code, Problem
from games.models import App, Player


def require_owned(
    app: App,
    expansions: Iterable[str] | None,
    *,
    host: Player | None = None,
    guests: Iterable[Player | None] = (),
) -> None:
    """The host is the player who makes the table, or has one made by a ticket or a contest."""
    owners = {ExpansionAccess.HOST: [host], ExpansionAccess.ALL_SEATS: [host, *guests]}
    for player in filter(None, owners.get(ExpansionAccess(app.expansion_access), ())):
        for name in set(expansions or ()) - set(player.expansions or ()):
            detail = f"{player} does not own the expansion {name}."
            raise Problem(Code.NOT_OWNED, detail, player=player.external_id, expansion=name)
