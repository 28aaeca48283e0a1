"""Which rate limits a request draws on."""

import ipaddress

from django.conf import settings

from games.accounts.callers import Caller, Visitor
from games.models import App
from games.play.access import is_to_move
from games.runtime.rates import HOUR, MINUTE, Budget, Charge, charge, charge_all, charge_player


def prepare_charge(caller: Caller | None, address: str) -> Charge:
    """What a request costs. A banned player must not use up what the app's other players share."""
    if caller is None or caller.is_banned:
        network = find_network(address)
        return Charge(network, [Budget("address", network, settings.KINGDOM_RATE_PER_ADDRESS)])
    return _prepare_own_charge(caller)


def prepare_public_charge(network: str) -> Charge:
    """The public draws on no budget that a player needs, not even to sign in from this address."""
    return Charge(network, [Budget("public", network, settings.KINGDOM_PUBLIC_RATE_PER_ADDRESS)])


def may_move_anyway(caller: Caller, game_id: str | None) -> bool:
    """The player whose turn it is can move whatever else is used up, since their clock runs."""
    if not (caller.player and game_id and is_to_move(caller.player, game_id)):
        return False
    charge_player(caller.player, "moves", settings.KINGDOM_MOVES_OVER_THE_LIMIT, MINUTE)
    return True


def charge_caller(caller: Caller) -> None:
    charge(_prepare_own_charge(caller))


def charge_cost(caller: Caller, cost: int) -> None:
    """Count an admitted request as `cost` requests. This can refuse only later requests."""
    if cost > 1:
        charge_all([_prepare_own_charge(caller)._replace(cost=cost - 1)])


def charge_anonymous(address: str) -> None:
    """For a request with no valid credential."""
    charge(prepare_charge(None, address))


def charge_sign_up(app: App, address: str) -> None:
    network = find_network(address)
    sign_ups = Budget("sign_ups", f"{app.slug}:{network}", settings.KINGDOM_SIGN_UPS_PER_HOUR, HOUR)
    charge(Charge(network, [sign_ups, _get_guests_budget(app)]))


def find_network(address: str) -> str:
    """One customer usually holds a whole /64 of IPv6."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv4Address):
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _prepare_own_charge(caller: Caller) -> Charge:
    """A player's own limit comes first, so that a player who is over it costs the app nothing."""
    if isinstance(caller.credential, Visitor):
        return prepare_public_charge(caller.credential.network)
    app = caller.app
    shared = Budget("app", app.slug, app.requests_per_minute or settings.KINGDOM_RATE_PER_APP)
    if caller.player is None:
        return Charge("app key", [shared])
    # A third party's client must not use up what the player needs to revoke its token.
    name = f"{caller.player.pk}:access" if caller.has_access_token else str(caller.player.pk)
    own = Budget("player", f"{app.slug}:{name}", settings.KINGDOM_RATE_PER_PLAYER)
    return Charge(name, [own, _get_guests_budget(app) if caller.is_guest else shared])


def _get_guests_budget(app: App) -> Budget:
    return Budget("guests", app.slug, settings.KINGDOM_RATE_FOR_GUESTS)
