"""Routes of the ontology pages."""

from django.urls import path

from ontology import views

app_name = "ontology"
urlpatterns = [
    path("rome/", views.browse, name="browse"),
    path("rome/search.json", views.search_json, name="search"),
    path("rome/tree.json", views.tree_json, name="tree"),
    path("rome/<slug:code>/", views.category, name="category"),
]
