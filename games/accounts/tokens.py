"""Players' tokens."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.callers import Caller, find_player, require_active
from games.accounts.shapes import sessions as shapes
from games.models import Player, Token
from games.runtime import announcements
from games.runtime.announcements import Topic


@transaction.atomic
def issue_token(caller: Caller, player_id: str, options: shapes.TokenInput) -> shapes.Token:
    player = find_player(caller.app, player_id, lock=True)
    require_active(player)
    return mint_token(player, options)


@transaction.atomic
def revoke_tokens(caller: Caller, player_id: str) -> None:
    revoke_all(find_player(caller.app, player_id, lock=True))


def revoke_all(player: Player) -> None:
    """End every session, token and access token of a locked player."""
    player.devices.all().delete()
    player.refresh_tokens.all().delete()
    player.tokens.all().delete()
    announcements.announce(Topic("player", player.pk))


def revoke_refresh_tokens(player: Player, pks: Collection[int]) -> None:
    """Delete these of a locked player's refresh tokens, and the tokens that they bought."""
    if pks:
        revoke(player.tokens.filter(refresh_token__in=pks))
        player.refresh_tokens.filter(pk__in=pks).delete()


def revoke(tokens: QuerySet[Token]) -> None:
    """Delete the tokens, and have their streams look at their credentials again."""
    if pks := list(tokens.values_list("pk", flat=True)):
        Token.objects.filter(pk__in=pks).delete()
        announcements.announce(*(Topic("token", pk) for pk in pks))


def mint_token(
    player: Player,
    options: shapes.TokenInput,
    refresh_token_pk: int | None = None,
    *,
    is_from_sign_in: bool = False,
) -> shapes.Token:
    secret = Token.make_secret()
    token = Token.objects.create(
        player=player,
        refresh_token_id=refresh_token_pk,
        is_from_sign_in=is_from_sign_in,
        digest=Token.hash(secret),
        scope=options.scope,
        expires_at=timezone.now() + timedelta(seconds=options.ttl_seconds),
    )
    return shapes.Token(token=secret, expires_at=token.expires_at, scope=options.scope)
