"""Routes under /api/v1/."""

from django.urls import path, re_path

from romulus.api import views

urlpatterns = [
    path("docs/", views.interactive_page, name="docs"),
    path("schema/", views.Schema.as_view(), name="schema"),
    path("me/", views.Me.as_view(), name="me"),
]
no_such_route = re_path(r"", views.NoSuchRoute.as_view(), name="no_such_route")
