"""Describing the REST API to drf-spectacular, from the same shapes that serve it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from api.http import errors
from api.http.permissions import AnyCaller, IsAppKey, IsNotBanned, Public
from api.http.views import LinkableView
from api.rest.schemas import KNOWN_VALUES, close_enum, describe, refer_to
from games.common.shapes import Input
from games.events.shapes import Event, FeedEvent
from games.play.shapes.log import LogEntry

View = TypeVar("View", bound=Callable[..., Any])

PLAYER_HEADER = OpenApiParameter(
    "X-Player", str, "header", description="With an app key: the player to act as."
)
IDEMPOTENCY_HEADER = OpenApiParameter(
    "Idempotency-Key",
    str,
    "header",
    description="A repeat with the same key changes nothing, and gets the same answer.",
)
ACCEPT_LANGUAGE = OpenApiParameter("Accept-Language", str, "header", description="`en` or `de`.")
LINK = OpenApiParameter("link", str, description="From `POST /links`, in place of the headers.")
PROBLEM = OpenApiResponse(errors.ProblemDetails, "An error.")


def operation(
    name: str,
    answers: Mapping[Any, Any],
    *,
    body: type[Input] | None = None,
    query: type[Input] | None = None,
    idempotent: bool = False,
    permission: type[AnyCaller] | None = AnyCaller,
    even_if_banned: bool = False,
    cost: int = 1,
    parameters: Sequence[OpenApiParameter] = (),
) -> Callable[[View], View]:
    """Say who may call a view's method, and describe it. Its docstring is the description.

    With no `permission` it takes no credential. It counts as `cost` requests against rate limits.
    """

    def decorate(method: View) -> View:
        unbanned = [] if even_if_banned else [IsNotBanned]
        vars(method).update(
            permission_classes=[*unbanned, permission] if permission else [],
            cost=cost,
            operation_name=name,
        )
        return extend_schema(
            operation_id=name,
            summary=name.replace("_", " ").capitalize(),
            description=f"{method.__doc__} {permission.about if permission else ''}".strip(),
            request=body,
            responses={**answers, ("default", errors.MEDIA_TYPE): PROBLEM},
            parameters=[
                *(_list_parameters(query) if query else ()),
                *((IDEMPOTENCY_HEADER,) if idempotent else ()),
                *((PLAYER_HEADER,) if permission and not issubclass(permission, IsAppKey) else ()),
                *parameters,
            ],
        )(method)

    return decorate


def drop_optional_slashes(endpoints: list[tuple[str, Any, Any, Any]]) -> list[Any]:
    return [(path.rstrip("/"), *rest) for path, *rest in endpoints]


def describe_events(result: dict[str, Any], **unused: object) -> dict[str, Any]:
    """Add what no route returns as JSON: webhooks' bodies, and the data of streams' events."""
    components = result["components"]["schemas"]
    for shape in (Event, FeedEvent, LogEntry):
        schema = describe(shape)
        for name, part in {**schema.pop("$defs"), shape.__name__: schema}.items():
            components.setdefault(name, part)
    for path, data in (("games/{game_id}/stream", LogEntry), ("events/stream", FeedEvent)):
        answer = result["paths"][f"/api/v1/{path}"]["get"]["responses"]["200"]
        # OpenAPI 3.2 calls this `itemSchema`.
        answer["content"]["text/event-stream"]["x-data-schema"] = refer_to(data)
    headers = [
        {"in": "header", "name": f"webhook-{name}", "required": True, "schema": {"type": "string"}}
        for name in ("id", "timestamp", "signature")
    ]
    delivery = {
        "operationId": "receive_event",
        "description": "What Kingdom sends to a webhook, signed as Standard Webhooks specifies.",
        "parameters": headers,
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": refer_to(Event)}},
        },
        "responses": {"2XX": {"description": "It has arrived. Anything else is tried again."}},
    }
    return result | {"webhooks": {"event": {"post": delivery}}}


def list_known_values(result: dict[str, Any], **unused: object) -> dict[str, Any]:
    """Give each open enum a closed twin that no field uses, so that clients get constants."""
    components = result["components"]["schemas"]
    for name, schema in list(components.items()):
        if KNOWN_VALUES in schema:
            components[f"Known{name}"] = {
                "title": f"Known{name}",
                "description": f"The values that a `{name}` has in this release.",
                "type": "string",
                **close_enum(schema[KNOWN_VALUES]),
            }
    return result


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        return [LINK] if isinstance(self.view, LinkableView) else []

    def get_auth(self) -> list[dict[str, Any]]:
        ways: list[dict[str, Any]] = super().get_auth()
        handler = getattr(self.view, self.method.lower())
        return [*ways, {"app": []}] if Public in handler.permission_classes else ways

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        described = super().get_operation(*args, **kwargs)
        if described and (body := described.get("requestBody")):
            fields = self.get_request_serializer().model_fields  # type: ignore[union-attr]
            body["required"] = any(field.is_required() for field in fields.values())
        return described


class ShapeExtension(PydanticExtension):  # type: ignore[no-untyped-call]
    priority = 1

    def get_name(self, auto_schema: AutoSchema, direction: str) -> str:
        name: str = super().get_name(auto_schema, direction)  # type: ignore[no-untyped-call]
        generic, _, argument = name.removesuffix("]").partition("[")
        return argument + generic

    def map_serializer(self, auto_schema: AutoSchema, direction: str) -> dict[str, Any]:
        schema = describe(self.target)
        for name, part in schema.pop("$defs", {}).items():
            # Some generators name a class after its title.
            part["title"] = name
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name)  # type: ignore[no-untyped-call]
            auto_schema.registry.register_on_missing(component)
        return schema | {"title": self.get_name(auto_schema, direction)}


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "api.http.views.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An app key or a player token."}


def _list_parameters(query: type[Input]) -> list[OpenApiParameter]:
    schema = describe(query)
    parameters = []
    for name, field in schema["properties"].items():
        description = field.pop("description")
        field = _inline(field, schema.get("$defs", {}))
        # A query string has no null, so an optional parameter is just its first type.
        kind = field["anyOf"][0] if "anyOf" in field else field
        parameters.append(OpenApiParameter(name, kind, description=description))
    return parameters


def _inline(schema: Any, parts: dict[str, Any]) -> Any:
    """A parameter's enums are written in place, since nothing registers them as components."""
    if isinstance(schema, list):
        return [_inline(item, parts) for item in schema]
    if not isinstance(schema, dict):
        return schema
    own = {name: _inline(value, parts) for name, value in schema.items() if name != "$ref"}
    target = parts[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {name: value for name, value in target.items() if name != "title"} | own
