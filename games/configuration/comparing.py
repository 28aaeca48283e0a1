"""Listing the differences between two documents."""

from collections.abc import Iterator
from typing import Any

from games.configuration.shapes import ConfigAction, ConfigChange, ConfigPart

Document = dict[str, Any]

# Each list in a document, and the field that names its items.
_LISTS = {
    ConfigPart.LADDER: ("ladders", "slug"),
    ConfigPart.SCENARIO: ("scenarios", "slug"),
    ConfigPart.NOTIFICATION_TEXTS: ("notification_texts", "language"),
}


def list_changes(before: Document, after: Document) -> Iterator[ConfigChange]:
    for name, value in before["settings"].items():
        if value != after["settings"][name]:
            yield _describe(ConfigPart.SETTING, name, value, after["settings"][name])
    for part, (items, key) in _LISTS.items():
        old, new = ({item[key]: item for item in each[items]} for each in (before, after))
        for name in new | old:
            if name not in old:
                yield _describe(part, name, None, new[name], ConfigAction.CREATE)
            elif name not in new:
                yield _describe(part, name, old[name], None, ConfigAction.DELETE)
            elif old[name] != new[name]:
                yield _describe(part, name, *_keep_differences(old[name], new[name]))
        is_reordered = [name for name in old if name in new] != [n for n in new if n in old]
        if part is ConfigPart.SCENARIO and is_reordered:
            yield _describe(ConfigPart.SCENARIO_ORDER, None, list(old), list(new))


def _keep_differences(old: Document, new: Document) -> tuple[Document, Document]:
    names = [name for name in old | new if old.get(name) != new.get(name)]
    return {name: old.get(name) for name in names}, {name: new.get(name) for name in names}


def _describe(
    part: ConfigPart,
    name: str | None,
    before: Any,
    after: Any,
    action: ConfigAction = ConfigAction.UPDATE,
) -> ConfigChange:
    return ConfigChange(part=part, name=name, action=action, before=before, after=after)
