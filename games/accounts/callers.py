"""Who is calling."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from games.accounts.credentials import Claim, Found, look_up
from games.accounts.shapes.players import PlayerPath
from games.common.enums import Actor, KeyScope, Scope
from games.common.errors import Code, Problem
from games.models import ApiKey, App, Player, Token


@dataclass(frozen=True)
class Visitor:
    """What a member of the public has in place of a credential."""

    # Their address, as limits count it.
    network: str


@dataclass(frozen=True)
class Caller:
    """An app key alone, an app key acting as a player, a player's token, or the public."""

    app: App
    credential: ApiKey | Token | Visitor
    player: Player | None = None
    idempotency_key: str | None = None

    @property
    def me(self) -> Player:
        """The player, for a use case whose permission lets only players through."""
        assert self.player is not None
        return self.player

    @property
    def is_app(self) -> bool:
        return self.player is None and isinstance(self.credential, ApiKey)

    @property
    def is_public(self) -> bool:
        return isinstance(self.credential, Visitor)

    @property
    def is_third_party(self) -> bool:
        """Whether they call from a client that the app need not know, and so from any origin."""
        return self.is_public or self.has_access_token

    @property
    def has_access_token(self) -> bool:
        return isinstance(self.credential, Token) and self.credential.is_access_token

    @property
    def is_guest(self) -> bool:
        return self.player is not None and self.player.is_guest

    @property
    def scope(self) -> Scope:
        if isinstance(self.credential, Token):
            return Scope(self.credential.scope)
        return Scope.PLAY if KeyScope.PLAY in self.key_scopes else Scope.READ

    @property
    def key_scopes(self) -> list[KeyScope]:
        return self.credential.scopes if isinstance(self.credential, ApiKey) else []

    @property
    def refresh_token_pk(self) -> int | None:
        """The refresh token that bought the caller's token."""
        return self.credential.refresh_token_id if isinstance(self.credential, Token) else None

    @property
    def is_banned(self) -> bool:
        return self.player is not None and self.player.banned_at is not None

    @property
    def actor(self) -> Actor:
        return Actor.APP if self.is_app else Actor.PLAYER


def identify(secret: str, player_id: str | None = None) -> Caller:
    """The caller who holds this key or token, acting as `player_id` if that is given.

    The player may be banned. Whoever admits a request decides whether that matters.
    """
    claim = read_claim(secret, player_id)
    return check_claim(claim, *look_up([claim]))


def read_claim(secret: str, player_id: str | None) -> Claim:
    kind = Token if secret.startswith((Token.PREFIX, Token.ACCESS_PREFIX)) else ApiKey
    return Claim(kind, kind.hash(secret), player_id)


def check_claim(claim: Claim, found: Found | None) -> Caller:
    """The second half of `identify`, for those who look up many claims at once."""
    if found is None:
        raise _refuse_credential()
    (credential, app, player), player_id = found, claim.player_id
    if isinstance(credential, Token):
        if credential.expires_at <= timezone.now():
            raise Problem(Code.TOKEN_EXPIRED, "This token has expired; ask for a new one.")
        if player and player_id not in (None, player.external_id):
            detail = "A token acts as its own player alone; leave X-Player out."
            raise Problem(Code.FORBIDDEN, detail)
        if credential.is_access_token:
            require_third_parties(app, player)
    elif credential.revoked_at:
        raise _refuse_credential()
    elif player_id is not None:
        if KeyScope.PLAY not in credential.scopes:
            raise Problem(Code.FORBIDDEN, "Only a key with the scope `play` may send X-Player.")
        # This raises the error that says what is wrong with the id.
        player = player or find_player(app, player_id)
    return Caller(app, credential, player)


def identify_visitor(app_id: str, visitor: Visitor) -> Caller:
    """The caller who names an app by its public id, and has no credential."""
    slug = app_id.strip().lower()
    app = App.objects.filter(slug=slug).first() if slug.isascii() and slug.isprintable() else None
    if app is None:
        raise Problem(Code.UNAUTHENTICATED, "There is no app with this id.")
    if not app.public_api:
        detail = "This app has not turned on `public_api`, so send a key or a token."
        raise Problem(Code.FORBIDDEN, detail)
    return Caller(app, visitor)


def require_third_parties(app: App, player: Player | None = None) -> None:
    """Refuse what is meant for third parties, unless the app, and this player, may have them."""
    if not app.public_api:
        raise Problem(Code.FORBIDDEN, "This app has not turned on `public_api`.")
    if player and player.is_restricted:
        # A third party reads this too, and must not learn that the player is a child.
        raise Problem(Code.FORBIDDEN, "Access tokens are not available to this player.")


def require_credential(caller: Caller) -> Caller:
    if caller.is_public:
        raise Problem(Code.UNAUTHENTICATED, "This is not public, so send a key or a token.")
    return caller


def confirm(caller: Caller) -> Caller:
    """Identify a caller afresh, for a connection that outlasts its request."""
    if isinstance(caller.credential, Visitor):
        return identify_visitor(caller.app.slug, caller.credential)
    player_id = caller.player.external_id if caller.player else None
    claim = Claim(type(caller.credential), caller.credential.digest, player_id)
    confirmed = check_claim(claim, *look_up([claim]))
    # An erased player's id may belong to someone else by now.
    if confirmed.player != caller.player:
        raise _refuse_credential()
    return require_unbanned(confirmed)


def require_unbanned(caller: Caller) -> Caller:
    """Only the banned player is told why, and for how long."""
    if player := caller.player:
        if player.banned_at and player.external_id:
            refusal = explain_sanction(
                Code.BANNED, f"{player} is banned", player.banned_until, player.ban_reason
            )
            refusal.params["player"] = player.external_id
            raise refusal
        require_active(player)
    return caller


def explain_sanction(code: Code, what: str, until: datetime | None, reason: str) -> Problem:
    end = until and until.isoformat().replace("+00:00", "Z")
    detail = f"{what} until {end}." if end else f"{what}."
    return Problem(code, detail, until=end, reason=reason or None)


def find_player(
    app: App, player_id: str, *, pointer: str | None = None, lock: bool = False
) -> Player:
    checked = PlayerPath.read({"id": player_id}).id
    players = app.players.select_for_update(no_key=True) if lock else app.players.all()
    try:
        return players.get(external_id=checked)
    except Player.DoesNotExist:
        raise refuse_player_id(player_id, pointer) from None


def refuse_player_id(player_id: str, pointer: str | None) -> Problem:
    detail = f"This app has no player {player_id!r}. An app key makes one with PUT /players/{{id}}."
    return Problem(Code.NOT_FOUND, detail, pointer=pointer, player=player_id)


def require_active(player: Player) -> None:
    if player.external_id is None:
        raise Problem(Code.NOT_FOUND, "This player has been erased.")
    if player.banned_at:
        raise Problem(Code.BANNED, f"{player} is banned.", player=player.external_id)


def lock_player(player: Player) -> Player:
    """The player's row as it is now. An erasure or a ban waits until the transaction ends.

    Whatever creates something for a player takes this lock first, so that either it sees the
    removal, or the removal sees what it created.
    """
    [locked] = lock_players(player)
    return locked


def lock_players(*players: Player) -> list[Player]:
    """`lock_player` for several, in the order that avoids deadlocks. They come back as given."""
    rows = Player.objects.filter(pk__in=[player.pk for player in players])
    locked = {row.pk: row for row in rows.select_for_update(no_key=True).order_by("pk")}
    return [locked[player.pk] for player in players]


def lock_app(app: App) -> App:
    """Lock the app's row, so that a count of what it has created stays true."""
    return App.objects.select_for_update(no_key=True).get(pk=app.pk)


def _refuse_credential() -> Problem:
    return Problem(Code.UNAUTHENTICATED, "This key or token is unknown or was revoked.")
