"""Routes under /api/v1/."""

from django.urls import path

from categorizer.api import categorize, romeo, rules

urlpatterns = [
    path("categorize/", categorize.Categorize.as_view(), name="categorize"),
    path("categorize/batch/", categorize.CategorizeBatch.as_view(), name="categorize_batch"),
    path("rules/", rules.Rules.as_view(), name="rules"),
    path("rules/import/", rules.RulesImport.as_view(), name="rules_import"),
    path("rules/export/", rules.RulesExport.as_view(), name="rules_export"),
    path("rules/<int:pk>/", rules.OneRule.as_view(), name="rule"),
    path("romeo/v2/predictionMetiers", romeo.PredictionMetiers.as_view(), name="romeo"),
]
