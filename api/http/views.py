"""The base of every API view, REST and GraphQL alike."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from django.http import HttpResponseBase
from django.utils.cache import patch_vary_headers
from pydantic import BaseModel
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from api.http import callers, errors, limits, third_parties
from api.http.callers import RequestInfo
from api.http.kinds import ORDINARY, Classified, find_game_id
from api.http.origins import ORIGIN_REFUSED, ForeignOrigin
from api.http.parsing import Shape, read_json, read_query
from api.http.permissions import Public
from games.accounts.callers import Caller, require_credential
from games.accounts.links import Presented
from games.common.errors import Problem
from games.common.shapes import Input


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Caller]:
        sender = RequestInfo.from_environ(request.META)
        view = (request.parser_context or {})["view"]
        if isinstance(view, LinkableView) and (link := request.query_params.get("link")):
            sender = sender._replace(link=Presented(link, request.path, view.is_resuming))
        return None, callers.admit(sender, view.find_move)


class ShapeRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: object,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if data is None:
            return b""
        return (
            data.model_dump_json() if isinstance(data, BaseModel) else json.dumps(data)
        ).encode()


class IgnoreAccept(DefaultContentNegotiation):
    """Each route has one format, so there is nothing to negotiate."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class ApiView(APIView):
    authentication_classes: Sequence[type[BaseAuthentication]] = (BearerAuthentication,)
    # For the OpenAPI schema only: `read_body` takes JSON under any Content-Type, as curl sends it.
    parser_classes = (JSONParser,)
    renderer_classes = (ShapeRenderer,)
    content_negotiation_class = IgnoreAccept
    metadata_class = None
    # These say who is calling, and so belong to no operation's own query.
    identifying_parameters: tuple[str, ...] = ("app",)

    @classmethod
    def classify_post(
        cls, environ: Mapping[str, Any], kwargs: Mapping[str, str], body: bytes
    ) -> Classified:
        """What kind of request this is. It runs on the event loop, and refuses nothing."""
        return ORDINARY

    def find_move(self) -> str | None:
        """The id of the game that this request is a move in, if it is one."""
        if self.request.method != "POST":
            return None
        return find_game_id(self.classify_post(self.request.META, self.kwargs, self.request.body))

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if isinstance(request.auth, Caller):
            handler = self.get_handler(request.method or "")
            limits.charge_cost(request.auth, getattr(handler, "cost", 1))

    @classmethod
    def get_handler(cls, method: str) -> object:
        return getattr(cls, "get" if method == "HEAD" else method.lower(), None)

    def check_permissions(self, request: Request) -> None:
        permissions = self.get_permissions()
        if isinstance(request.auth, Caller) and Public not in map(type, permissions):
            require_credential(request.auth)
        name = getattr(self.get_handler(request.method or ""), "operation_name", None)
        if isinstance(request.auth, Caller) and name not in third_parties.OPERATIONS:
            third_parties.refuse_access_token(request.auth)
        for permission in permissions:
            permission.has_permission(request, self)

    def get_permissions(self) -> list[Any]:
        """Each method has its own, which `api.rest.openapi.operation` gives it."""
        handler = self.get_handler(self.request.method or "")
        return [permission() for permission in getattr(handler, "permission_classes", ())]

    @property
    def caller(self) -> Caller:
        key = self.request.META.get("HTTP_IDEMPOTENCY_KEY")
        return replace(cast("Caller", self.request.auth), idempotency_key=key)

    @property
    def sender(self) -> RequestInfo:
        return RequestInfo.from_environ(self.request.META)

    def read_nothing(self) -> None:
        """Refuse any field in the body, so that the caller does not think that it had an effect."""
        self.read_body(Input)

    def read_body(self, shape: type[Shape]) -> Shape:
        return shape.read(read_json(self.request.body))

    def read_query(self, shape: type[Shape]) -> Shape:
        query = self.request.query_params.copy()
        for name in self.identifying_parameters:
            query.pop(name, None)
        return read_query(shape, query)

    def handle_exception(self, exc: Exception) -> Any:
        self.request.META[ORIGIN_REFUSED] = isinstance(exc, ForeignOrigin)
        return self.refuse(errors.to_problem(exc))

    def refuse(self, problem: Problem) -> HttpResponseBase:
        return errors.answer(problem)

    def finalize_response(
        self, request: Request, response: HttpResponseBase, *args: Any, **kwargs: Any
    ) -> Any:
        response.setdefault("Cache-Control", "private, no-store")
        patch_vary_headers(response, ("Authorization", "X-Player", "X-App"))
        return super().finalize_response(request, cast("Any", response), *args, **kwargs)


class LinkableView(ApiView):
    """A stream or a picture, which a link can open too."""

    identifying_parameters = ("app", "link")

    @property
    def is_resuming(self) -> bool:
        return bool(self.request.headers.get("Last-Event-ID"))
