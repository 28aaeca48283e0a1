"""Apps, their keys, and what the first start creates."""

import itertools
import secrets
from collections.abc import Sequence
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from engine.names import Expansion
from games.accounts.blocked_words import replace_words
from games.accounts.callers import Caller, lock_app
from games.accounts.shapes import apps as shapes
from games.accounts.shapes.apps import AppSettings, AppSettingsInput
from games.accounts.shapes.players import PlayerInput
from games.clocks.pauses import set_paused
from games.common.enums import Chat, ExpansionAccess, KeyScope
from games.common.errors import Code, Problem
from games.common.shapes import Id
from games.models import ApiKey, App, DailyChallenge, Origin
from games.rulebook.checks import check_setup
from games.runtime import announcements
from games.runtime.announcements import Topic

DEMO_APP = "demo"
OPERATOR = "operator"
_PLAIN_SETTINGS = {
    "allow_guests",
    "public_api",
    "chat",
    "prune_guests",
    "guests_in_rated_games",
    "rated_clocks",
    "expansion_access",
    "exclude_goals",
    "vacation_days",
}


class FirstStart(NamedTuple):
    key: str
    password: str


@transaction.atomic
def create_app(name: str) -> tuple[App, str]:
    """A new app and its first key. Its public id is made from its name."""
    name = PlayerInput.read({"name": name}).name
    stem = slugify(name)[:56] or "app"
    slugs = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    slug = next(slug for slug in slugs if not App.objects.filter(slug=slug).exists())
    app = App.objects.create(slug=slug, name=name)
    return app, issue_key(app)[1]


def change_own_app(caller: Caller, changes: AppSettingsInput) -> AppSettings:
    # Whoever chooses a provider's keys can sign in as any of its players, which is for `play`.
    if changes.identity_providers is not None and KeyScope.PLAY not in caller.key_scopes:
        detail = "Changing the sign-in providers needs a key with both `manage` and `play`."
        raise Problem(Code.FORBIDDEN, detail, pointer="/identity_providers")
    change_settings(caller.app, changes)
    return get_settings(caller.app)


@transaction.atomic
def change_settings(app: App, changes: AppSettingsInput) -> None:
    app = lock_app(app)
    values = changes.model_dump(include=_PLAIN_SETTINGS, exclude_none=True)
    if "keep_games_days" in changes.model_fields_set:
        values["keep_games_days"] = changes.keep_games_days or None
    if changes.expansions is not None:
        values["expansions"] = changes.expansions or None
    # These come first, since the daily challenge is checked against their new values.
    for name, value in values.items():
        setattr(app, name, value)
    app.save(update_fields=values)
    if changes.public_api is False:
        announcements.announce(Topic("public", app.pk))
    if changes.clocks_paused is not None:
        set_paused(app, paused=changes.clocks_paused)
    if changes.origins is not None:
        app.origins.all().delete()
        Origin.objects.bulk_create(Origin(app=app, origin=origin) for origin in changes.origins)
    if changes.identity_providers is not None:
        app.identity_providers.all().delete()
        for index, provider in enumerate(changes.identity_providers):
            if provider not in changes.identity_providers[:index]:
                app.identity_providers.create(**provider.model_dump(exclude_none=True))
    if changes.blocked_words is not None:
        replace_words(app, changes.blocked_words)
    if "daily_challenge" in changes.model_fields_set:
        _order_daily_challenge(app, changes.daily_challenge)


def _order_daily_challenge(app: App, order: shapes.DailyChallengeInput | None) -> None:
    """It is due at once. A worker then opens a challenge, unless one is still open."""
    DailyChallenge.objects.filter(app=app).delete()
    if order and order.enabled:
        check_setup(app, order.setup, "/daily_challenge/setup")
        DailyChallenge.objects.create(
            app=app,
            name=order.name or "",
            bots=order.bots,
            setup=order.setup.to_json() if order.setup else None,
            time_zone=order.time_zone,
            due_at=timezone.now(),
        )


def issue_key(
    app: App, name: str = "", scopes: Sequence[KeyScope] | None = None, secret: str = ""
) -> tuple[ApiKey, str]:
    """With no `scopes`, it has all of them. Issuing a `secret` again gives the same key."""
    secret = secret or ApiKey.make_secret()
    facts = {"name": name, "limited_to": scopes, "last_four": secret[-4:]}
    return app.keys.get_or_create(digest=ApiKey.hash(secret), defaults=facts)[0], secret


def revoke_key(key: ApiKey) -> None:
    ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now())
    announcements.announce(Topic("key", key.pk))


@transaction.atomic
def prepare_first_start() -> FirstStart | None:
    """Create an operator and the demo app, unless the installation has an operator."""
    if User.objects.exists():
        return None
    password = secrets.token_hex(12)
    User.objects.create_superuser(OPERATOR, password=password)
    # The demo app turns on everything that the play page can show.
    offers = {
        "allow_guests": True,
        "chat": Chat.PHRASES,
        "expansions": list(Expansion),
        "guests_in_rated_games": True,
    }
    demo, _ = App.objects.get_or_create(slug=DEMO_APP, defaults={"name": "Demo", **offers})
    _order_daily_challenge(demo, shapes.DailyChallengeInput())
    return FirstStart(issue_key(demo)[1], password)


def get_settings(app: App) -> AppSettings:
    app = App.objects.get(pk=app.pk)
    origins = sorted(app.origins.values_list("origin", flat=True))
    daily = DailyChallenge.objects.filter(app=app).first()
    return AppSettings(
        **dict(present_app(app)),
        prune_guests=app.prune_guests,
        guests_in_rated_games=app.guests_in_rated_games,
        rated_clocks=app.rated_clocks,
        expansions=app.expansions or [],
        daily_challenge=_present_daily_challenge(daily) if daily else None,
        identity_providers=[
            shapes.IdentityProvider(
                issuer=provider.issuer,
                audience=provider.audience,
                trusted_audiences=provider.trusted_audiences or None,
                jwks_uri=provider.jwks_uri or None,
            )
            for provider in app.identity_providers.all()
        ],
        allow_guests=app.allow_guests,
        origins=origins,
        expansion_access=ExpansionAccess(app.expansion_access),
        exclude_goals=app.exclude_goals or [],
        vacation_days=app.vacation_days,
        blocked_words=list(app.blocked_words.order_by("pk").values_list("word", flat=True)),
        keep_games_days=app.keep_games_days or None,
        clocks_paused=app.pauses.filter(ended_at=None).exists(),
    )


def _present_daily_challenge(row: DailyChallenge) -> shapes.DailyChallenge:
    return shapes.DailyChallenge(
        bots=row.bots, time_zone=row.time_zone, name=row.name or None, setup=row.setup
    )


def find_app(app_id: str) -> App:
    """Find an app by its public id, which a client without a credential sends."""
    app = App.objects.filter(slug=app_id.strip().lower()).first()
    if app is None:
        raise Problem(Code.NOT_FOUND, "There is no app with this id.", pointer="/app")
    return app


def present_app(app: App) -> shapes.App:
    return shapes.App(
        id=Id(app.slug), name=app.name, chat=Chat(app.chat), public_api=app.public_api
    )
