"""The URL root: each app brings its own pages and API routes."""

from django.urls import include, path

from romulus.api.urls import no_such_route
from romulus.monitoring import views as monitoring

APPS_WITH_PAGES = ("ontology", "offers", "categorizer", "review", "matching", "dashboard")
APPS_WITH_API = ("romulus", "ontology", "offers", "categorizer", "review", "matching", "dashboard")

api_routes = [path("", include(f"{app}.api.urls")) for app in APPS_WITH_API]

urlpatterns = [
    path("", include("romulus.accounts.urls")),
    path("healthz", monitoring.health, name="health"),
    path("readyz", monitoring.readiness, name="readiness"),
    path("metrics", monitoring.metrics, name="metrics"),
    *(path("", include(f"{app}.urls")) for app in APPS_WITH_PAGES),
    path("api/v1/", include(([*api_routes, no_such_route], "api"))),
]

handler400 = "romulus.error_pages.bad_request"
handler500 = "romulus.error_pages.server_error"
