from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularSwaggerSplitView

from api.graphql.transport.views import GraphQLView
from api.web.client import send_package
from api.web.engine import send_archive
from api.web.health import report_alive, report_ready
from api.web.metrics import report_metrics
from api.web.openapi import show_document
from api.web.play import show_page

urlpatterns = [
    path("api/v1/", include("api.rest.urls")),
    re_path(r"^graphql/?$", GraphQLView.as_view()),
    path("api/openapi.json", show_document, name="schema"),
    re_path(
        r"^api/docs/?$",
        SpectacularSwaggerSplitView.as_view(template_name_js="docs.js"),
        name="docs",
    ),
    path("api/client.tgz", send_package),
    path("api/engine.zip", send_archive),
    path("healthz", report_alive),
    path("readyz", report_ready),
    path("metrics", report_metrics),
    path("admin/", admin.site.urls),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("", show_page),
]

handler400 = "api.web.errors.report_bad_request"
handler404 = "api.web.errors.report_not_found"
handler500 = "api.web.errors.report_server_error"
