"""The OpenAPI document. Making it takes a tenth of a second, so each process does that once."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2

from api.http import errors, limits
from games.common.errors import Problem


@require_safe
def show_document(request: HttpRequest) -> HttpResponse:
    try:
        limits.charge_anonymous(request.META.get("REMOTE_ADDR", ""))
    except Problem as problem:
        return errors.answer(problem)
    offered = [OpenApiJsonRenderer.media_type, OpenApiJsonRenderer2.media_type]
    return HttpResponse(
        render_document(), content_type=request.get_preferred_type(offered) or offered[0]
    )


@cache
def render_document() -> bytes:
    document = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return OpenApiJsonRenderer().render(document, renderer_context={})
