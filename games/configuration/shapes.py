"""The shapes of an app's configuration, and of what sending it changes."""

from enum import StrEnum
from typing import Annotated, Any

from django.conf import settings as server
from pydantic import Field, create_model, model_validator

from games.accounts.shapes.apps import AppSettingsInput
from games.common.fields import Json, Language, Slug, no_repeats
from games.common.shapes import Input, Output
from games.ladders.shapes import LadderInput
from games.push.shapes import NotificationTextsInput
from games.push.wording import MAX_LANGUAGES
from games.scenarios.shapes import ScenarioInput

# Copied from staging, these would stop production's clocks, shut its web site out, and let test
# accounts sign in to it in place of its players.
LOCAL_SETTINGS = ("clocks_paused", "origins", "identity_providers")
SHARED_SETTINGS = [name for name in AppSettingsInput.model_fields if name not in LOCAL_SETTINGS]


class _WithoutLocalSettings(Input):
    @model_validator(mode="before")
    @classmethod
    def _refuse_local(cls, data: Any) -> Any:
        for name in LOCAL_SETTINGS:
            if isinstance(data, dict) and name in data:
                raise ValueError(f"Each app keeps its own `{name}`; change it with PATCH /app.")
        return data


_shared_fields: dict[str, Any] = {
    name: (field.annotation, field)
    for name, field in AppSettingsInput.model_fields.items()
    if name in SHARED_SETTINGS
}
SharedSettingsInput = create_model(
    "SharedSettingsInput",
    __base__=_WithoutLocalSettings,
    __doc__="An app's settings. One that is null or left out gets the value that a new app has.",
    **_shared_fields,
)


class _WithSlug(Input):
    slug: Slug
    """Its id, which the app chose."""


class _WithLanguage(Input):
    language: Language
    """Such as `en` or `pt-br`."""


class NamedLadderInput(LadderInput, _WithSlug):
    """A ladder, with its slug."""


class NamedScenarioInput(ScenarioInput, _WithSlug):
    """A scenario, with its slug."""


class NamedTextsInput(NotificationTextsInput, _WithLanguage):
    """An app's own texts for notifications, with their language."""


class ConfigInput(Input):
    """All that an app can share with another. It holds no secret."""

    settings: SharedSettingsInput
    """All but `origins`, `identity_providers` and `clocks_paused`, which each app keeps."""
    ladders: Annotated[
        list[NamedLadderInput],
        Field(max_length=server.KINGDOM_MAX_CONTESTS, fail_fast=True),
        no_repeats("ladder", lambda ladder: ladder.slug),
    ]
    """All of the ladders that have not ended."""
    scenarios: Annotated[
        list[NamedScenarioInput],
        Field(max_length=server.KINGDOM_MAX_SCENARIOS, fail_fast=True),
        no_repeats("scenario", lambda scenario: scenario.slug),
    ]
    """All of the scenarios, drafts too, in the order of their list."""
    notification_texts: Annotated[
        list[NamedTextsInput],
        Field(max_length=MAX_LANGUAGES, fail_fast=True),
        no_repeats("language", lambda texts: texts.language),
    ] = []
    """All of the app's own texts for notifications."""


class ConfigQuery(Input):
    dry_run: bool = False
    """Only list what would change."""
    end_seasons: bool = False
    """Allow it to end a running season, or to bring its end forward."""
    delete_played_scenarios: bool = False
    """Allow it to delete a scenario in which a player has a result."""
    delete_old_games: bool = False
    """Allow it to set a `keep_games_days` that some stored games are older than."""


class ConfigPart(StrEnum):
    """What a change is made to."""

    SETTING = "setting"
    LADDER = "ladder"
    SCENARIO = "scenario"
    SCENARIO_ORDER = "scenario_order"
    NOTIFICATION_TEXTS = "notification_texts"


class ConfigAction(StrEnum):
    """What a change does."""

    CREATE = "create"
    UPDATE = "update"
    DELETE = "delete"


class Consent(StrEnum):
    """A query parameter with which a request allows what can't be taken back."""

    END_SEASONS = "end_seasons"
    DELETE_PLAYED_SCENARIOS = "delete_played_scenarios"
    DELETE_OLD_GAMES = "delete_old_games"


class ConfigChange(Output):
    """One difference between an app and a document."""

    part: ConfigPart
    """What kind of thing it changes."""
    name: str | None
    """The setting's name, the slug or the language. It is null for the order of scenarios."""
    action: ConfigAction
    """What happens to it. A ladder that is deleted ends, and keeps its tables."""
    before: Json | None
    """What it was. For an update of a ladder, a scenario or texts, only the fields that change."""
    after: Json | None
    """What it becomes, in the same form."""
    needs: Consent | None = None
    """The query parameter without which this change is refused."""


class ConfigChanges(Output):
    """What a document changed in an app, or would change."""

    dry_run: bool
    """Whether the app was left as it was."""
    changes: list[ConfigChange]
    """It is empty if the app matched the document already."""
