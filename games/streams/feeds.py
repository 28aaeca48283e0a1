"""What streams send. A feed keeps a cursor, and each read gives what lies past it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter
from typing import Any, Generic, TypeVar

from django.db import InterfaceError, OperationalError
from pydantic import BaseModel, TypeAdapter

from games.accounts.callers import Caller, Visitor, confirm
from games.accounts.sight import Reader
from games.events.handover import NumberedEvents
from games.models import Token
from games.play.handover import NewEntries, NewEvents
from games.runtime.announcements import Topic
from games.streams.fingerprints import RESTRICTING, read_fingerprints

T = TypeVar("T")

_PARCELS = TypeAdapter[BaseModel](NewEntries | NewEvents | NumberedEvents)


class SharedRead:
    """One round of reading. What several feeds need is read or worked out once."""

    def __init__(self, feeds: "Sequence[Feed[Any]]") -> None:
        self.feeds = feeds
        self._known: dict[Hashable, Any] = {}

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]  # type: ignore[no-any-return]


class Feed(ABC, Generic[T]):
    """Creating a feed and reading it both use the database, and both check the caller's rights."""

    is_over = False
    # Whether the last read left items for the next.
    has_more = False
    # Whether it can send an event only once that has its position in the feed of events.
    needs_positions = False

    def __init__(self, caller: Caller, *topics: Topic) -> None:
        self.caller = caller
        player = [Topic("player", caller.player.pk)] if caller.player else []
        self.credentials = (*_name_credential(caller), *player)
        self.topics = [*topics, *self.credentials]

    @abstractmethod
    def read(self, shared: SharedRead) -> Sequence[T]:
        """For `read_together`, which has checked the credential."""

    def take(self, parcel: BaseModel) -> Sequence[T] | None:
        """The items in an announcement's parcel, or None if the feed must be read after all.

        This runs on the event loop, so it can't use the database.
        """
        return None

    @property
    def must_query_to_show_players(self) -> bool:
        """What a restricted player sees of others depends on who their friends are just now."""
        return Reader.of(self.caller).is_restricted


class CredentialFeed(Feed[None]):
    """Has no items. It raises once its credential is revoked, which closes an idle WebSocket."""

    def read(self, shared: SharedRead) -> Sequence[None]:
        return ()


def read_together(feeds: Sequence[Feed[Any]]) -> list[Sequence[Any] | Exception]:
    """Each feed's new items, or why it has none. Every credential is checked again first."""
    shared, outcomes = SharedRead(feeds), list[Sequence[Any] | Exception]()
    working = read_fingerprints({topic for feed in feeds for topic in feed.credentials})
    for feed in feeds:
        try:
            if [working.get(topic) for topic in feed.credentials] != _expect(feed.caller):
                # If the credential no longer works, this raises the error that says why.
                feed.caller = confirm(feed.caller)
            outcomes.append(feed.read(shared))
        except (OperationalError, InterfaceError) as error:
            # The feeds before this one have moved their cursors, so their items must get through.
            return outcomes + [error] * (len(feeds) - len(outcomes))
        except Exception as error:
            outcomes.append(error)
    return outcomes


def _name_credential(caller: Caller) -> list[Topic]:
    """A third party's access also ends when the app turns `public_api` off."""
    topics = [Topic("public", caller.app.pk)] if caller.is_third_party else []
    if not isinstance(caller.credential, Visitor):
        is_token = isinstance(caller.credential, Token)
        topics.append(Topic("token" if is_token else "key", caller.credential.pk))
    return topics


def _expect(caller: Caller) -> list[Hashable]:
    """The fingerprints of a caller's credential and player, if neither has changed."""
    player = [attrgetter(*RESTRICTING)(caller.player)] if caller.player else []
    return [*(() for _ in _name_credential(caller)), *player]


def read_parcel(text: str) -> BaseModel:
    """Read what another process has handed over."""
    return _PARCELS.validate_json(text)
