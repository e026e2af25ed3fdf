"""Routes for monitoring."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
