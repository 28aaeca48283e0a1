"""The texts for notifications in a document."""

from collections.abc import Sequence
from typing import Any

from games.configuration.shapes import NamedTextsInput
from games.models import App
from games.push.wording import present_texts, put_texts


def describe_texts(app: App) -> list[dict[str, Any]]:
    rows = sorted(app.notification_texts.all(), key=lambda row: row.language)
    return [present_texts(row).model_dump(mode="json") for row in rows]


def match_texts(app: App, languages: Sequence[NamedTextsInput]) -> None:
    app.notification_texts.exclude(language__in=[one.language for one in languages]).delete()
    for texts in languages:
        put_texts(app, texts.language, texts)
