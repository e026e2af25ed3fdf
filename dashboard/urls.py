"""Routes of the dashboard pages."""

from django.urls import include, path

from dashboard.views import activity, control, counts, editions, overview, quality, versions

app_name = "dashboard"
pages = [
    path("", overview.home, name="home"),
    path("threshold/", overview.threshold, name="threshold"),
    path("quality/", quality.charts, name="quality"),
    path("quality/confusions/<slug:code>/<slug:suggested>/", quality.confusion, name="confusion"),
    path("activity/", activity.charts, name="activity"),
    path("counts/", counts.counts, name="counts"),
    path("models/", versions.listing, name="models"),
    path("models/train/", versions.train, name="train"),
    path("models/progress/", versions.progress, name="progress"),
    path("models/compare/", versions.compare, name="compare"),
    path("models/<int:pk>/activate/", versions.activate, name="activate"),
    path("control/", control.home, name="control"),
    path("control/recall/", control.recall, name="recall"),
    path("control/rules/", control.add_rule, name="add_rule"),
    path("control/rules/<int:pk>/remove/", control.remove_rule, name="remove_rule"),
    path("control/imports/<int:pk>/", control.mark_import, name="mark_import"),
    path("editions/", editions.listing, name="editions"),
]
urlpatterns = [path("dashboard/", include(pages))]
