"""Routes under /api/v1/."""

from django.urls import path

from dashboard.api import statistics, threshold, versions

urlpatterns = [
    path("threshold/", threshold.Threshold.as_view(), name="threshold"),
    path("recalls/", threshold.Recalls.as_view(), name="recalls"),
    path("models/", versions.Versions.as_view(), name="models"),
    path("models/<int:pk>/", versions.OneVersion.as_view(), name="model"),
    path("models/<int:pk>/activate/", versions.Activation.as_view(), name="activate_model"),
    path("models/trainings/", versions.Trainings.as_view(), name="trainings"),
    path("models/trainings/<int:pk>/", versions.OneTraining.as_view(), name="training"),
    path("statistics/", statistics.Statistics.as_view(), name="statistics"),
    path("statistics/counts/", statistics.Counts.as_view(), name="counts"),
]
