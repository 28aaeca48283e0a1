"""The words of a notification: an app's own where it has any, and else Kingdom's."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from games.accounts.access import not_found
from games.accounts.callers import lock_app
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.translation import translate
from games.models import App, Device, NotificationTexts
from games.push import shapes
from games.push.kinds import KINDS, NAME

MAX_LANGUAGES = 100


class Words(NamedTuple):
    title: str
    body: str


class Wording:
    """Reads the texts that some devices may need, in one query."""

    def __init__(self, devices: Collection[Device]) -> None:
        rows = NotificationTexts.objects.filter(
            app__in={device.app_id for device in devices},
            language__in={tag for device in devices for tag in _list_languages(device)},
        )
        self._texts = {(row.app_id, row.language): row.texts for row in rows}

    def write(self, kind: str, device: Device, sender_name: str) -> Words:
        return Words(*(text.replace(NAME, sender_name) for text in self._find(kind, device)))

    def _find(self, kind: str, device: Device) -> Words:
        for language in _list_languages(device):
            if own := self._texts.get((device.app_id, language), {}).get(kind):
                return Words(**own)
            if language in settings.KINGDOM_CATALOGUES:
                break
        return Words(translate(KINDS[kind].title, language), translate(KINDS[kind].body, language))


@transaction.atomic
def put_texts(
    app: App, language: str, request: shapes.NotificationTextsInput
) -> tuple[NotificationTexts, bool]:
    """Replace all of the app's texts in a language, and say whether the language is new."""
    language, rows = _read_language(language), lock_app(app).notification_texts
    check_quota(rows.exclude(language=language), "languages of notifications", MAX_LANGUAGES)
    texts = {text.type: {"title": text.title, "body": text.body} for text in request.texts}
    return rows.update_or_create(language=language, defaults={"texts": texts})


def get_texts(app: App, language: str) -> shapes.NotificationTexts:
    if row := app.notification_texts.filter(language=_read_language(language)).first():
        return present_texts(row)
    raise not_found("language")


def list_texts(app: App, query: PageQuery) -> Slice[shapes.NotificationTexts]:
    return slice_by_pk(app.notification_texts.all(), query).map(present_texts)


def delete_texts(app: App, language: str) -> None:
    app.notification_texts.filter(language=_read_language(language)).delete()


def present_texts(row: NotificationTexts) -> shapes.NotificationTexts:
    texts = [{"type": kind, **row.texts[kind]} for kind in KINDS if kind in row.texts]
    return shapes.NotificationTexts.model_validate({"language": row.language, "texts": texts})


def _list_languages(device: Device) -> Iterator[str]:
    """From the closest to English, such as `zh-hant-tw`, `zh-hant`, `zh` and `en`."""
    tag = device.language
    while tag:
        yield tag
        tag = tag.rpartition("-")[0]
    yield "en"


def _read_language(tag: str) -> str:
    return shapes.LanguagePath.read({"language": tag}).language
