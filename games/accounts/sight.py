"""What each kind of caller may learn of a player, a game and a message.

Every answer, event, picture and notification is made for a `Reader`, and asks it what to show.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Self

from django.db.models import Q, QuerySet

from games.accounts.callers import Caller, find_player, refuse_player_id
from games.accounts.shapes import players as shapes
from games.common.enums import EventType, KeyScope, Scope, Visibility
from games.common.shapes import Id
from games.models import Friendship, Game, Message, Player

# The scopes with which a key may read what the app knows of its players.
PLAYER_SCOPES = (KeyScope.READ, KeyScope.PLAY, KeyScope.MODERATE)
_ABOUT_THE_ACCOUNT = (EventType.FRIEND_REQUESTED, EventType.FRIEND_ACCEPTED)


@dataclass(frozen=True)
class Reader:
    """Whom something is shown to. It remembers what it has read, so make one for each answer.

    `Reader(player)` is that player with no credential, such as on their lock screen.
    """

    player: Player | None
    # An app key alone, or an operator.
    is_app: bool = False
    # Codes let their holder join a table or befriend a child, and cards let them cheat. So they
    # are only for a credential that may play anyway.
    sees_secrets: bool = False
    # Birth dates, sanctions and the like.
    sees_private_facts: bool = False
    # Anybody at all, with no credential.
    is_public: bool = False
    # The player's friends and friend code, which a third party's client has no use for.
    sees_account: bool = True

    @classmethod
    def of(cls, caller: Caller) -> Self:
        reads_players = caller.is_app and any(s in caller.key_scopes for s in PLAYER_SCOPES)
        may_play = caller.scope is Scope.PLAY
        return cls(
            caller.player,
            caller.is_app,
            may_play,
            reads_players,
            caller.is_public,
            not caller.is_third_party,
        )

    @property
    def is_restricted(self) -> bool:
        return self.player is not None and self.player.is_restricted

    @property
    def kind(self) -> Hashable:
        """Readers of one kind see a game alike, unless one of them has a seat in it."""
        return self.is_app, self.is_public, self.sees_secrets, self.is_restricted and self.player

    @property
    def hidden_events(self) -> tuple[EventType, ...]:
        return () if self.sees_account else _ABOUT_THE_ACCOUNT

    def may_identify(self, player: Player) -> bool:
        """Whether they may learn who this player is, or find them by their id."""
        return not (self.is_public and player.is_incognito)

    def match_identifiable(self, path: str = "") -> Q:
        """`may_identify` as a condition, on the player whom a `path` such as "player__" names."""
        return Player.match_named_in_public(path) if self.is_public else Q()

    def sees_words_of(self, author: Player) -> bool:
        """Whether they may see what this player has chosen, such as a name."""
        return not self.is_restricted or author == self.player or author.pk in self._circle

    def filter_messages(self, messages: QuerySet[Message]) -> QuerySet[Message]:
        """Of the messages that once reached them, those that they may read now."""
        if self.player is None:
            return messages
        unblocked = messages.exclude(author__in=self.player.blocks.values("blocked"))
        return unblocked.filter(text="") if self.is_restricted else unblocked

    def may_watch(self, game: Game) -> bool:
        """Whether they see a game of their app in which they have no seat."""
        if game.visibility == Visibility.PUBLIC:
            return True
        # An attempt's board and log show the cards that every other player will draw.
        return self.is_app and (self.sees_secrets or not game.is_sealed)

    def match_watchable(self) -> Q:
        """`may_watch` as a condition."""
        is_public = Q(visibility=Visibility.PUBLIC)
        if not self.is_app:
            return is_public
        return Q() if self.sees_secrets else is_public | Q(challenge=None)

    @cached_property
    def _circle(self) -> set[int]:
        return Friendship.list_circle(self.player) if self.player else set()


OPERATOR = Reader(None, is_app=True, sees_private_facts=True)
# A key with `manage` alone can point a webhook anywhere, so a webhook sees no more than that key.
WEBHOOK = Reader(None, is_app=True)


def find_shown_player(caller: Caller, player_id: str, *, pointer: str | None = None) -> Player:
    """A player whom the caller may not identify is refused just as an unknown id is."""
    player = find_player(caller.app, player_id, pointer=pointer)
    if not Reader.of(caller).may_identify(player):
        raise refuse_player_id(player_id, pointer)
    return player


def present_player(row: Player | None, *, to: Reader) -> shapes.Player:
    if row is None or row.external_id is None:
        return shapes.Player(id=None, name=None)
    if not to.may_identify(row):
        # An id is often a user name, so the neutral name must confirm no guess at it either.
        return shapes.Player(id=None, name=_make_neutral_name(f"{row.pk}:{row.created_at}"))
    if not to.sees_words_of(row):
        return shapes.Player(id=Id(row.external_id), name=_make_neutral_name(row.external_id))
    return shapes.Player(
        id=Id(row.external_id),
        name=row.name,
        avatar=row.avatar or None,
        country=row.country or None,
    )


def _make_neutral_name(source: str) -> str:
    """It follows from its source alone, so it stays the same, and tells nothing more."""
    return f"Player {1000 + int.from_bytes(sha256(source.encode()).digest()) % 9000}"
