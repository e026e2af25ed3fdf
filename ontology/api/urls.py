"""Routes under /api/v1/."""

from django.urls import path

from ontology.api import views

urlpatterns = [
    path("categories/", views.Categories.as_view(), name="categories"),
    path("categories/search/", views.Search.as_view(), name="category_search"),
    path("categories/<slug:code>/", views.OneCategory.as_view(), name="category"),
    path("edition/", views.ActiveEdition.as_view(), name="edition"),
]
