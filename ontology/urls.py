"""Routes of the ontology pages."""

from django.urls import URLPattern

app_name = "ontology"
urlpatterns: list[URLPattern] = []
