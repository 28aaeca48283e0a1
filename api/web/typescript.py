"""TypeScript declarations for an OpenAPI document: a type for each schema, and `Operations`.

The usual generators need Node, which a server does not have.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from textwrap import indent
from typing import Any

Json = dict[str, Any]

_PREFIX = "/api/v1"
_SCALARS = {
    "string": "string",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
    "null": "null",
}
# It accepts any text, but unlike `string` it does not swallow the known values beside it.
_OTHER_TEXT = "(string & {})"
_NOTHING = "{ [name: string]: never }"


def declare(document: Json) -> str:
    schemas = [
        f"{_comment(schema)}export type {name} = {_write_type(schema)};\n"
        for name, schema in document["components"]["schemas"].items()
    ]
    routes = defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            route = json.dumps(path.removeprefix(_PREFIX))
            parts = [f"input: {_write_input(operation)};", f"answer: {_write_answer(operation)};"]
            routes[method.upper()].append(f"{_comment(operation)}{route}: {_enclose(parts)};")
    methods = [f"{method}: {_enclose(members)};" for method, members in routes.items()]
    return "\n".join([*schemas, f"export interface Operations {_enclose(methods)}\n"])


def _write_input(operation: Json) -> str:
    if body := operation.get("requestBody"):
        return _write_content(body)
    query = [each for each in operation.get("parameters", []) if each["in"] == "query"]
    properties = {
        each["name"]: each["schema"] | {"description": each.get("description")} for each in query
    }
    required = [each["name"] for each in query if each.get("required")]
    return _write_object({"properties": properties, "required": required}) if query else _NOTHING


def _write_answer(operation: Json) -> str:
    answers = operation["responses"].items()
    return _unite(_write_content(answer) for status, answer in answers if status.startswith("2"))


def _write_content(message: Json) -> str:
    content = message.get("content", {})
    if "application/json" in content:
        return _write_type(content["application/json"]["schema"])
    return "string" if content else "null"


def _write_type(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    if known := schema.get("x-extensible-enum"):
        return _unite([*map(json.dumps, known), _OTHER_TEXT])
    if "enum" in schema or "const" in schema:
        return _unite(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return _unite(map(_write_type, choices))
    if parts := schema.get("allOf"):
        return " & ".join(f"({_write_type(part)})" for part in parts)
    match schema.get("type"):
        case list(kinds):
            return _unite(_write_type(schema | {"type": kind}) for kind in kinds)
        case "array":
            item = _write_type(schema.get("items", {}))
            return f"{item}[]" if item.isidentifier() else f"({item})[]"
        case "object":
            return _write_object(schema)
        case kind:
            return _SCALARS.get(kind or "", "unknown")


def _write_object(schema: Json) -> str:
    if "properties" not in schema:
        values = schema.get("additionalProperties")
        value = _write_type(values) if isinstance(values, dict) else "unknown"
        return f"{{ [name: string]: {value} }}"
    members = []
    for name, member in schema["properties"].items():
        key = name if name.isidentifier() else json.dumps(name)
        mark = "" if name in schema.get("required", []) else "?"
        members.append(f"{_comment(member)}{key}{mark}: {_write_type(member)};")
    return _enclose(members)


def _unite(types: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(types))


def _enclose(members: list[str]) -> str:
    return "{\n" + indent("\n".join(members), "  ") + "\n}"


def _comment(described: Json) -> str:
    text = " ".join((described.get("description") or "").split()).replace("*/", "* /")
    return f"/** {text} */\n" if text else ""
