"""Routes under /api/v1/."""

from django.urls import path

from categorizer.api import categorize, romeo

urlpatterns = [
    path("categorize/", categorize.Categorize.as_view(), name="categorize"),
    path("categorize/batch/", categorize.CategorizeBatch.as_view(), name="categorize_batch"),
    path("romeo/v2/predictionMetiers", romeo.PredictionMetiers.as_view(), name="romeo"),
]
