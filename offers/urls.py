"""Routes of the offers pages."""

from django.urls import path

from offers.views import downloads, imports, offers

app_name = "offers"
urlpatterns = [
    path("imports/", imports.import_list, name="imports"),
    path("imports/<int:pk>/", imports.import_detail, name="import"),
    path("imports/<int:pk>/columns/", imports.choose_columns, name="columns"),
    path("imports/<int:pk>/file/", downloads.own_file, name="own_file"),
    path("imports/<int:pk>/rejected/", downloads.rejected_rows, name="rejected_rows"),
    path("imports/<int:pk>/retry/", imports.import_retry, name="retry_import"),
    path("imports/<int:pk>/delete/", imports.import_deletion, name="delete_import"),
    path("exports/<int:pk>/", downloads.prepared, name="prepared"),
    path("exports/<int:pk>/file/", downloads.prepared_file, name="prepared_file"),
    path("offers/", offers.offer_list, name="list"),
    path("offers/export/", downloads.offers, name="export"),
    path("offers/validations/", downloads.validations, name="validations"),
    path("offers/<int:pk>/", offers.offer_detail, name="detail"),
    path("offers/<int:pk>/delete/", offers.offer_deletion, name="delete"),
]
