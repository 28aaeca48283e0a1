"""Who may call what. Each REST operation names one of these, and GraphQL's fields do too."""

from datetime import timedelta
from typing import Any, ClassVar

from django.utils import timezone
from rest_framework.permissions import BasePermission

from games.accounts.access import require_app, require_player
from games.accounts.callers import Caller, require_unbanned
from games.common.enums import KeyScope, Scope
from games.common.errors import Code, Problem
from games.models import Token

RECENT = timedelta(minutes=10)


class AnyCaller(BasePermission):
    """Anyone with a credential. Every permission but `Public` needs one."""

    # Goes into the description of each operation that has this permission.
    about: ClassVar[str] = ""

    def has_permission(self, request: Any, view: Any) -> bool:
        self.check(request.auth)
        return True

    def check(self, caller: Caller) -> None:
        """Raise the `Problem` that tells a caller why they may not."""


class Public(AnyCaller):
    """For reading what `games.accounts.sight` lets the public see."""

    about = "If the app has `public_api`, its id in `X-App` or `?app=` can replace the credential."


class IsNotBanned(AnyCaller):
    def check(self, caller: Caller) -> None:
        require_unbanned(caller)


class IsAppKey(AnyCaller):
    # The key needs one of these.
    scopes: ClassVar[tuple[KeyScope, ...]]

    def __init_subclass__(cls, *, scopes: tuple[KeyScope, ...]) -> None:
        names = " or ".join(f"`{scope}`" for scope in scopes)
        cls.scopes, cls.about = scopes, f"It needs an app key with the scope {names}."

    def check(self, caller: Caller) -> None:
        require_app(caller, "do this")
        if not any(scope in caller.key_scopes for scope in self.scopes):
            raise Problem(Code.FORBIDDEN, f"This key may not do this. {self.about}")


class ManagesPlayers(IsAppKey, scopes=(KeyScope.PLAY,)):
    """Players, their tokens and their games."""


class ReadsPlayers(IsAppKey, scopes=(KeyScope.READ, KeyScope.PLAY, KeyScope.MODERATE)):
    pass


class Moderates(IsAppKey, scopes=(KeyScope.MODERATE,)):
    """Reports, sanctions and disqualifications."""


class ReadsReports(IsAppKey, scopes=(KeyScope.READ, KeyScope.MODERATE)):
    pass


class ManagesApp(IsAppKey, scopes=(KeyScope.MANAGE,)):
    """Settings, keys, webhooks, contests and scenarios."""


class ReadsApp(IsAppKey, scopes=(KeyScope.READ, KeyScope.MANAGE)):
    pass


class ReadsInsights(IsAppKey, scopes=(KeyScope.READ,)):
    """The scope `manage` is not enough, since it does not let a key see players.

    In a small app, a total can reveal what one player did.
    """


class MayWrite(AnyCaller):
    def check(self, caller: Caller) -> None:
        if caller.scope is not Scope.PLAY:
            detail = "This needs a key or a token with the scope `play`."
            raise Problem(Code.FORBIDDEN, detail)


class IsPlayer(MayWrite):
    about = "For a player."

    def check(self, caller: Caller) -> None:
        super().check(caller)
        require_player(caller)


class OwnsAccount(IsPlayer):
    """A player whom a backend created can't manage their own account. The backend does that."""

    about = "For a guest, or a player who has signed in."

    def check(self, caller: Caller) -> None:
        super().check(caller)
        is_backends_token = isinstance(caller.credential, Token) and not caller.refresh_token_pk
        if not caller.is_guest and (is_backends_token or not caller.me.identities.exists()):
            detail = (
                "Only a guest or a player who has signed in may do this; ask the app's backend."
            )
            raise Problem(Code.FORBIDDEN, detail)


class SignedInRecently(OwnsAccount):
    """For lasting changes to an account, so that a stolen token is not enough to make them."""

    about = "It needs a token that a sign-up, a sign-in or a refresh gave in the last ten minutes."

    def check(self, caller: Caller) -> None:
        super().check(caller)
        token = caller.credential
        if isinstance(token, Token) and not (
            token.is_from_sign_in and timezone.now() - token.created_at <= RECENT
        ):
            detail = f"{self.about} Get one from POST /sessions, and try again."
            raise Problem(Code.TOKEN_EXPIRED, detail, max_age_seconds=RECENT.seconds)


class MayGrantAccess(IsPlayer):
    """A backend's player never signs in here, so the backend makes their access tokens."""

    about = f"{SignedInRecently.about} An app key with X-Player will do too."

    def check(self, caller: Caller) -> None:
        super().check(caller)
        if isinstance(caller.credential, Token):
            SignedInRecently().check(caller)
