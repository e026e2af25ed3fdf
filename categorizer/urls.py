"""Routes of the categorizer pages."""

from django.urls import URLPattern

app_name = "categorizer"
urlpatterns: list[URLPattern] = []
