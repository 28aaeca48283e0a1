"""Reading an app's document, and making an app match one."""

from collections.abc import Sequence
from copy import copy

from django.db import transaction

from games.accounts.callers import lock_app
from games.common.errors import Code, Problem
from games.configuration import ladders, scenarios, settings, texts
from games.configuration.comparing import Document, list_changes
from games.configuration.shapes import (
    ConfigChange,
    ConfigChanges,
    ConfigInput,
    ConfigPart,
    ConfigQuery,
    Consent,
)
from games.models import App, Scenario
from games.tables.retention import select_expired

_LOSSES = {
    Consent.END_SEASONS: "end the running season of {}, at once or sooner than planned",
    Consent.DELETE_PLAYED_SCENARIOS: "delete {}, in which players have results",
    Consent.DELETE_OLD_GAMES: "delete the stored games that are older than its `{}`",
}


@transaction.atomic
def get_config(app: App) -> Document:
    # With the lock, it never shows half of a change.
    app = lock_app(app)
    return {
        "settings": settings.describe_settings(app),
        "ladders": ladders.describe_ladders(app),
        "scenarios": scenarios.describe_scenarios(app),
        "notification_texts": texts.describe_texts(app),
    }


def put_config(app: App, config: ConfigInput, query: ConfigQuery) -> ConfigChanges:
    """A dry run makes the same changes and takes them back, so it meets the same refusals."""
    planned, values = copy(app), settings.fill_in(config.settings)
    planned.expansions, planned.exclude_goals = values["expansions"], values["exclude_goals"]
    prepared = scenarios.prepare_scenarios(planned, config.scenarios, solve=not query.dry_run)
    with transaction.atomic():
        changes = _match(lock_app(app), config, prepared)
        if query.dry_run:
            transaction.set_rollback(True)
        else:
            _require_consent(changes, query)
    return ConfigChanges(dry_run=query.dry_run, changes=changes)


def _match(app: App, config: ConfigInput, prepared: Sequence[Scenario]) -> list[ConfigChange]:
    before = get_config(app)
    # These come first, since ladders are checked against their new values.
    settings.match_settings(app, config.settings)
    ended = ladders.match_ladders(app, config.ladders)
    played = scenarios.match_scenarios(app, prepared)
    texts.match_texts(app, config.notification_texts)
    needs: dict[object, Consent] = {
        **{(ConfigPart.LADDER, slug): Consent.END_SEASONS for slug in ended},
        **{(ConfigPart.SCENARIO, slug): Consent.DELETE_PLAYED_SCENARIOS for slug in played},
    }
    if select_expired(app).exists():
        needs[ConfigPart.SETTING, "keep_games_days"] = Consent.DELETE_OLD_GAMES
    return [
        change.model_copy(update={"needs": needs.get((change.part, change.name))})
        for change in list_changes(before, get_config(app))
    ]


def _require_consent(changes: Sequence[ConfigChange], query: ConfigQuery) -> None:
    missing: dict[Consent, list[str]] = {}
    for change in changes:
        if change.needs and not getattr(query, change.needs):
            missing.setdefault(change.needs, []).append(str(change.name))
    if missing:
        losses = " It would also ".join(
            f"{_LOSSES[consent].format(', '.join(slugs))}; `?{consent}=true` allows that."
            for consent, slugs in missing.items()
        )
        detail = f"Nothing was changed. This document would {losses}"
        raise Problem(Code.CONSENT_NEEDED, detail, needs=missing)
