"""Looking up keys and tokens, with their apps and players. Every request does this."""

from collections.abc import Sequence
from typing import NamedTuple

from games.models import ApiKey, App, Player, Token
from games.runtime import sql

# Each subquery ends in OFFSET 0, so that PostgreSQL looks every row up by its index.
_TOKENS = f"""
    SELECT given.place, {sql.list_columns(Token, "token")}, {sql.list_columns(App, "app")},
        {sql.list_columns(Player, "player")}
    FROM json_to_recordset(%s) AS given(place int, digest text),
    LATERAL (SELECT * FROM games_token WHERE digest = given.digest OFFSET 0) AS token,
    LATERAL (SELECT * FROM games_player WHERE id = token.player_id OFFSET 0) AS player,
    LATERAL (SELECT * FROM games_app WHERE id = player.app_id OFFSET 0) AS app"""
_KEYS = f"""
    SELECT given.place, {sql.list_columns(ApiKey, "key")}, {sql.list_columns(App, "app")},
        {sql.list_columns(Player, "player")}
    FROM json_to_recordset(%s) AS given(place int, digest text, player text),
    LATERAL (SELECT * FROM games_apikey WHERE digest = given.digest OFFSET 0) AS key,
    LATERAL (SELECT * FROM games_app WHERE id = key.app_id OFFSET 0) AS app
    LEFT JOIN LATERAL (
        SELECT * FROM games_player WHERE app_id = app.id AND external_id = given.player OFFSET 0
    ) AS player ON true"""


class Claim(NamedTuple):
    """Who a request says that it is from."""

    kind: type[ApiKey | Token]
    digest: str
    player_id: str | None


class Found(NamedTuple):
    credential: ApiKey | Token
    app: App
    # A token's player, or the one whom a key's request names.
    player: Player | None


def look_up(claims: Sequence[Claim]) -> list[Found | None]:
    """What each claim leads to. The credential may have been revoked, or have expired."""
    if not sql.is_postgresql():
        return [_look_up_with_orm(claim) for claim in claims]
    found: list[Found | None] = [None] * len(claims)
    for kind, statement in ((Token, _TOKENS), (ApiKey, _KEYS)):
        given = [
            {"place": place, "digest": claim.digest, "player": _read_player_id(claim)}
            for place, claim in enumerate(claims)
            if claim.kind is kind
        ]
        for values in sql.select(statement, given) if given else ():
            place, credential = next(values), sql.take(kind, values)
            app, player = sql.take(App, values), sql.take(Player, values)
            assert isinstance(credential, kind)
            assert app is not None
            if player:
                player.app = app
            found[place] = Found(credential, app, player)
    return found


def _look_up_with_orm(claim: Claim) -> Found | None:
    if claim.kind is Token:
        token = Token.objects.select_related("player__app").filter(digest=claim.digest).first()
        return Found(token, token.player.app, token.player) if token else None
    key = ApiKey.objects.select_related("app").filter(digest=claim.digest).first()
    if key is None:
        return None
    player_id = _read_player_id(claim)
    player = key.app.players.filter(external_id=player_id).first() if player_id else None
    return Found(key, key.app, player)


def _read_player_id(claim: Claim) -> str | None:
    """Text that PostgreSQL refuses, such as NUL, would fail the look-up of the other claims too."""
    return claim.player_id if (claim.player_id or "").isprintable() else None
