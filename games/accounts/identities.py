"""Signing in with an account at an identity provider, and linking and unlinking one."""

import secrets
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from games.accounts import access, former_identities, guests, id_tokens
from games.accounts.blocked_words import refuse_blocked_words
from games.accounts.callers import Caller, lock_player, require_active
from games.accounts.id_tokens import Subject
from games.accounts.players import get_me
from games.accounts.sessions import end_oldest_sessions, lock_own_account, open_session
from games.accounts.shapes import sessions as shapes
from games.accounts.shapes.players import Me
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.insights.players import count_new_player
from games.models import App, Identity, Player

DEFAULT_NAME = "Player"
MAX_IDENTITIES = 10


def is_known(subject: Subject) -> bool:
    return _select(subject).exists()


def sign_in(app: App, subject: Subject, name: str | None) -> shapes.Session:
    try:
        return _sign_in(app, subject, name)
    except IntegrityError:
        # Another first sign-in of this subject has won, and its player is there now.
        return _sign_in(app, subject, name)


def link_identity(caller: Caller, request: shapes.IdentityInput) -> Me:
    """A guest becomes a full player. Linking the same account again changes nothing."""
    subject = id_tokens.verify(caller.app, request.id_token, request.nonce)
    taken = Problem(
        Code.IDENTITY_TAKEN,
        "This account belongs to another player; sign in with it to play as them.",
        pointer="/id_token",
    )
    try:
        with transaction.atomic():
            player = lock_own_account(caller)
            identity = _select(subject).first() or _link(player, subject)
            if identity.player_id != player.pk:
                raise taken
            _learn_from(subject, identity, player)
    except IntegrityError:
        raise taken from None
    return get_me(replace(caller, player=player))


@transaction.atomic
def unlink_identity(caller: Caller, identity_id: str) -> None:
    player = lock_own_account(caller)
    identity = player.identities.filter(pk=access.read_pk(identity_id, "linked account")).first()
    if identity is None:
        raise access.not_found("linked account")
    others = player.identities.exclude(pk=identity.pk)
    # Anyone can make an anonymous account, so a full player needs one that is not.
    if not (others if player.is_guest else others.exclude(is_anonymous=True)).exists():
        raise Problem(Code.FORBIDDEN, "This is your last linked account; link another first.")
    former_identities.remember(player, [identity])
    identity.delete()


def list_identities(caller: Caller, query: PageQuery) -> Slice[shapes.Identity]:
    return slice_by_pk(caller.me.identities.all(), query).map(present_identity)


def present_identity(row: Identity) -> shapes.Identity:
    return shapes.Identity(id=Id(str(row.pk)), issuer=row.issuer, created_at=row.created_at)


@transaction.atomic
def _sign_in(app: App, subject: Subject, name: str | None) -> shapes.Session:
    known = _select(subject).first()
    player = known and lock_player(known.player)
    # The account may have been unlinked or erased while we waited for the lock.
    identity = player and _select(subject).filter(player=player).first()
    if player and identity:
        require_active(player)
        _learn_from(subject, identity, player)
        end_oldest_sessions(player)
    else:
        player = _create_player(app, subject, name or DEFAULT_NAME)
        _link(player, subject)
    return open_session(player)


def _create_player(app: App, subject: Subject, name: str) -> Player:
    if subject.is_anonymous:
        guests.require_guests_allowed(app, pointer="/id_token")
        return guests.create_guest(app, name)
    refuse_blocked_words(app, name, "/name")
    player = app.players.create(external_id=f"player-{secrets.token_hex(10)}", name=name)
    count_new_player(player)
    return player


def _select(subject: Subject) -> QuerySet[Identity]:
    """Find the account's identity.

    An identity that was stored without its tenant belongs to the first tenant that signs in.
    """
    tenant_unknown = Q(digest=subject.digest_without_tenant, is_anonymous=None)
    return Identity.objects.filter(Q(digest=subject.digest) | tenant_unknown)


def _link(player: Player, subject: Subject) -> Identity:
    check_quota(player.identities.all(), "identities", MAX_IDENTITIES)
    identity = player.identities.create(
        issuer=subject.issuer, digest=subject.digest, is_anonymous=subject.is_anonymous
    )
    former_identities.restore_sanctions(player, subject, default_name=DEFAULT_NAME)
    return identity


def _learn_from(subject: Subject, identity: Identity, player: Player) -> None:
    """Update an identity from a new token, since a Firebase user can stop being anonymous."""
    if not subject.is_anonymous:
        identity.is_anonymous = player.is_guest = False
    elif identity.is_anonymous is None:
        identity.is_anonymous = True
        player.is_guest = player.identities.count() == 1
    identity.digest = subject.digest
    identity.save(update_fields=["digest", "is_anonymous"])
    player.save(update_fields=["is_guest"])
