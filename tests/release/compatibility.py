"""Finding what would break a client that was written against an earlier release."""

import json
import re

from graphql import build_schema, find_breaking_changes

UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
# Release 0.1.0 described this header on these routes, and answered 403 to it.
ALWAYS_REFUSED = {
    ("header X-Player", operation)
    for operation in [
        "get_app",
        "change_app",
        "list_players",
        "put_player",
        "erase_player",
        "issue_token",
        "revoke_tokens",
        "export_player",
        "import_record",
        "list_webhooks",
        "create_webhook",
        "get_webhook",
        "change_webhook",
        "delete_webhook",
        "rotate_webhook_secret",
        "test_webhook",
        "list_deliveries",
        "redeliver",
        "redeliver_since",
    ]
}


def compare_graphql(old, new):
    return sorted(
        c.description for c in find_breaking_changes(build_schema(old), build_schema(new))
    )


def compare_openapi(old, new):
    return list(_Documents(old, new).compare())


def compare_answers(old, new, where=""):
    """A later release may add fields to an answer, and nothing else."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if name in new:
                yield from compare_answers(value, new[name], f"{where}/{name}")
            else:
                yield f"{where}/{name} is gone"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from compare_answers(*pair, f"{where}/{index}")
    elif (type(old), old) != (type(new), new):
        yield f"{where} was {old!r} and is {new!r}"


class _Documents:
    """A request may only get more lenient, and an answer only more certain."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def compare(self):
        for path, methods in self.old["paths"].items():
            for method, old in methods.items():
                where = f"{method.upper()} {path}"
                if new := self.new["paths"].get(path, {}).get(method):
                    yield from self._compare_request(old, new, where)
                    yield from self._compare_responses(old, new, where)
                else:
                    yield f"{where} is gone"

    def _compare_request(self, old, new, where):
        if old["operationId"] != new["operationId"]:
            yield f"{where} has another operationId"
        if any(way not in new.get("security", [{}]) for way in old.get("security", [{}])):
            yield f"{where} needs another credential"
        old_parts, new_parts = _list_parts(old), _list_parts(new)
        for name in {**old_parts, **new_parts}:
            before, after = old_parts.get(name, {}), new_parts.get(name)
            if after is None and (name, old["operationId"]) in ALWAYS_REFUSED:
                continue
            if after is None:
                yield f"{where} {name} is gone"
            elif after.get("required") and not before.get("required"):
                yield f"{where} {name} is now required"
            elif before:
                yield from self._compare(before["schema"], after["schema"], f"{where} {name}", True)

    def _compare_responses(self, old, new, where):
        for status in new["responses"].keys() - old["responses"].keys():
            if status.startswith("2"):
                yield f"{where} has a new success, {status}"
        for status, response in old["responses"].items():
            if status not in new["responses"]:
                yield f"{where} {status} is gone"
                continue
            for media_type, before in response.get("content", {}).items():
                if after := new["responses"][status].get("content", {}).get(media_type):
                    here = f"{where} {status}"
                    yield from self._compare(before["schema"], after["schema"], here, False)
                else:
                    yield f"{where} {status} is no longer {media_type}"

    def _compare(self, old, new, where, is_input):
        old, new = _split_by_type(old, self.old), _split_by_type(new, self.new)
        sent, understood = (old, new) if is_input else (new, old)
        if "any" not in understood:
            for kind in sent.keys() - understood.keys():
                yield f"{where} {'no longer takes' if is_input else 'may now be'} {kind}"
        for kind in old.keys() & new.keys():
            yield from _compare_values(old[kind], new[kind], where, is_input)
            yield from self._compare_members(old[kind], new[kind], where, is_input)

    def _compare_members(self, old, new, where, is_input):
        if "items" in old or "items" in new:
            yield from self._compare(
                old.get("items", {}), new.get("items", {}), f"{where}[]", is_input
            )
        before, after = set(old.get("required", ())), set(new.get("required", ()))
        for name in after - before if is_input else before - after:
            yield f"{where}.{name} {'is now required' if is_input else 'may now be missing'}"
        for name, field in old.get("properties", {}).items():
            if (later := new.get("properties", {}).get(name)) is None:
                yield f"{where}.{name} is gone"
            else:
                yield from self._compare(field, later, f"{where}.{name}", is_input)


def _compare_values(old, new, where, is_input):
    for value in old.get("x-extensible-enum", ()):
        if value not in new.get("x-extensible-enum", new.get("enum", ()) if is_input else ()):
            yield f"{where} has lost the value {value}"
    for keyword in ("format", "const", "enum", "pattern", *(("default",) if is_input else ())):
        # An input may list its values: the service refused any other already.
        is_closed_now = keyword == "enum" and is_input and "x-extensible-enum" in old
        is_grown = (
            keyword == "enum" and is_input and {*old.get("enum", [0])} <= {*new.get("enum", ())}
        )
        # An input that has lost its pattern takes all that it took before.
        is_freed = keyword == "pattern" and is_input and keyword not in new
        is_harmless = is_closed_now or is_grown or is_freed
        if _read(old, keyword) != _read(new, keyword) and not is_harmless:
            yield f"{where} has another {keyword}"
    narrow, wide = (old, new) if is_input else (new, old)
    for keywords, sign in ((UPPER_BOUNDS, 1), (LOWER_BOUNDS, -1)):
        for keyword in wide.keys() & keywords:
            if keyword not in narrow or sign * narrow[keyword] > sign * wide[keyword]:
                yield f"{where} has a {'tighter' if is_input else 'looser'} {keyword}"


def _read(schema, keyword):
    """A default may stand in the description. An empty list or a null field is one left out."""
    if keyword != "default":
        return schema.get(keyword)
    described = re.search(r"By default `(.*)`\.$", schema.get("description", ""))
    default = json.loads(described[1]) if described else schema.get("default")
    if isinstance(default, dict):
        return {name: value for name, value in default.items() if value is not None}
    return None if default == [] else default


def _list_parts(operation):
    parts = {
        f"{part['in']} {part['name']}": _with_description(part)
        for part in operation.get("parameters", ())
    }
    if body := operation.get("requestBody"):
        parts["body"] = body | body["content"]["application/json"]
    return parts


def _split_by_type(schema, document):
    """The schema's alternatives by their type, with references followed."""
    rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf")}
    if "$ref" in schema:
        target = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        return _split_by_type(target | rest, document)
    if "anyOf" in schema:
        options = [_split_by_type(option | rest, document) for option in schema["anyOf"]]
        return {kind: part for option in options for kind, part in option.items()}
    return {schema.get("type", "any"): schema}


def _with_description(parameter):
    described = {"description": parameter.get("description", "")}
    return parameter | {"schema": parameter.get("schema", {}) | described}
