"""Routes of the offers pages."""

from django.urls import URLPattern

app_name = "offers"
urlpatterns: list[URLPattern] = []
