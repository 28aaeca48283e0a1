"""Access tokens, with which a player lets a third party's client play for them.

One is a token with a name, and belongs to no session. `callers.check_claim` says when it works,
and `api.http.third_parties` says what for.
"""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts import sightings
from games.accounts.access import not_found, read_pk
from games.accounts.callers import Caller, require_third_parties
from games.accounts.sessions import lock_own_account
from games.accounts.shapes.sessions import AccessToken, AccessTokenInput, NewAccessToken
from games.accounts.tokens import revoke
from games.common.enums import Scope
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.models import Player, Token
from games.runtime.rates import DAY, charge_player

MAX_ACCESS_TOKENS = 20
MADE_IN_A_DAY = 50


@transaction.atomic
def create_access_token(caller: Caller, request: AccessTokenInput) -> NewAccessToken:
    player = lock_own_account(caller)
    require_third_parties(caller.app, player)
    check_quota(_select_unexpired(player), "access tokens", MAX_ACCESS_TOKENS)
    charge_player(player, "access_tokens", MADE_IN_A_DAY, DAY)
    secret = Token.make_secret(Token.ACCESS_PREFIX)
    row = player.tokens.create(
        digest=Token.hash(secret),
        name=request.name,
        scope=request.scope,
        expires_at=timezone.now() + timedelta(seconds=request.ttl_seconds),
    )
    return NewAccessToken(**dict(present_access_token(row)), token=secret)


def list_access_tokens(caller: Caller, query: PageQuery) -> Slice[AccessToken]:
    return slice_by_pk(_select_unexpired(caller.me), query).map(present_access_token)


@transaction.atomic
def revoke_access_token(caller: Caller, token_id: str) -> None:
    rows = select_access_tokens(caller.me).filter(pk=read_pk(token_id, "access token"))
    if not rows.exists():
        raise not_found("access token")
    revoke(rows)


def select_access_tokens(player: Player) -> QuerySet[Token]:
    return player.tokens.exclude(name="")


def present_access_token(row: Token) -> AccessToken:
    return AccessToken(
        id=Id(str(row.pk)),
        name=row.name,
        scope=Scope(row.scope),
        created_at=row.created_at,
        last_used_at=sightings.find_last_use(row),
        expires_at=row.expires_at,
    )


def _select_unexpired(player: Player) -> QuerySet[Token]:
    return select_access_tokens(player).filter(expires_at__gt=timezone.now())
