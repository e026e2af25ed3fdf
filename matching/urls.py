"""Routes of the matching pages."""

from django.urls import URLPattern

app_name = "matching"
urlpatterns: list[URLPattern] = []
