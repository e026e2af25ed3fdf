"""The pages of taxonomy matching."""

from django.urls import path, re_path

from matching.views import imports, lists, screen, taxonomies, threshold

app_name = "matching"
urlpatterns = [
    path("matching/", lists.matchings, name="list"),
    path("matching/taxonomies/", taxonomies.taxonomies, name="taxonomies"),
    path("matching/taxonomies/rome/", taxonomies.add_rome, name="add_rome"),
    path("matching/taxonomies/<int:pk>/delete/", taxonomies.remove_taxonomy, name="delete_taxonomy"),
    path("matching/threshold/", threshold.threshold, name="threshold"),
    path("matching/threshold/policy/", threshold.policy, name="policy"),
    path("matching/<int:pk>/", screen.screen, name="screen"),
    path("matching/<int:pk>/standing/", screen.standing, name="standing"),
    path("matching/<int:pk>/precedents/<int:leaf>/", screen.precedents, name="precedents"),
    path("matching/<int:pk>/search/", screen.find, name="search"),
    path("matching/<int:pk>/hold/", screen.hold, name="hold"),
    path("matching/<int:pk>/decide/", screen.decide, name="decide"),
    path("matching/<int:pk>/undo/", screen.undo, name="undo"),
    path("matching/<int:pk>/scoring/", imports.change_scoring, name="scoring"),
    path("matching/<int:pk>/imports/", imports.mappings, name="imports"),
    path("matching/<int:pk>/imports/<int:number>/", imports.preview, name="import"),
    path("matching/<int:pk>/imports/<int:number>/undo/", imports.undo, name="undo_import"),
    path("matching/<int:pk>/delete/", lists.remove_matching, name="delete"),
    re_path(r"^matching/(?P<pk>\d+)/export\.(?P<file_format>csv|xlsx|jsonl)$", lists.export, name="export"),
]
