"""Which rate limits a request draws on."""

import ipaddress
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings

from games.accounts.callers import Caller
from games.common.errors import Problem
from games.models import App
from games.play.access import is_to_move
from games.runtime.rates import HOUR, MINUTE, Budget, charge, charge_player


def charge_caller(caller: Caller, find_move: Callable[[], str | None] = lambda: None) -> None:
    """`find_move` gives the id of the game that the request is a move in, if it is one.

    The player whose turn it is can move whatever else has been used up, since their clock runs.
    """
    try:
        _charge(caller, 1)
    except Problem:
        game_id = find_move()
        if not (caller.player and game_id and is_to_move(caller.player, game_id)):
            raise
        charge_player(caller.player, "moves", settings.KINGDOM_MOVES_OVER_THE_LIMIT, MINUTE)


def charge_cost(caller: Caller, cost: int) -> None:
    """Count an admitted request as `cost` requests. This can refuse only later requests."""
    if cost > 1:
        with suppress(Problem):
            _charge(caller, cost - 1)


def charge_anonymous(address: str) -> None:
    """For a request with no valid credential."""
    network = find_network(address)
    charge(network, Budget("address", network, settings.KINGDOM_RATE_PER_ADDRESS))


def charge_sign_up(app: App, address: str) -> None:
    network = find_network(address)
    sign_ups = Budget("sign_ups", f"{app.slug}:{network}", settings.KINGDOM_SIGN_UPS_PER_HOUR, HOUR)
    charge(network, sign_ups, _get_guests_budget(app))


def find_network(address: str) -> str:
    """One customer usually holds a whole /64 of IPv6."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _charge(caller: Caller, cost: int) -> None:
    """A player's own limit comes first, so that a player who is over it costs the app nothing."""
    app = caller.app
    shared = Budget("app", app.slug, app.requests_per_minute or settings.KINGDOM_RATE_PER_APP)
    if caller.player is None:
        return charge("app key", shared, cost=cost)
    name = str(caller.player.pk)
    own = Budget("player", f"{app.slug}:{name}", settings.KINGDOM_RATE_PER_PLAYER)
    return charge(name, own, _get_guests_budget(app) if caller.is_guest else shared, cost=cost)


def _get_guests_budget(app: App) -> Budget:
    return Budget("guests", app.slug, settings.KINGDOM_RATE_FOR_GUESTS)
