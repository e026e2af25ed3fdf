"""Routes under /api/v1/."""

from django.urls import path

from review.api import views

urlpatterns = [
    path("review/claim/", views.Claim.as_view(), name="claim"),
    path("review/decide/", views.Decide.as_view(), name="decide"),
    path("review/skip/", views.Skip.as_view(), name="skip"),
    path("review/flag/", views.Flag.as_view(), name="flag"),
    path("review/undo/", views.Undo.as_view(), name="undo"),
]
