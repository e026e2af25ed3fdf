"""Routes under /api/v1/."""

from django.urls import path

from offers.api import changes, exports, imports, offers

urlpatterns = [
    path("offers/", offers.Offers.as_view(), name="offers"),
    path("offers/batch/", offers.OfferBatch.as_view(), name="offer_batch"),
    path("offers/close/", offers.Closing.as_view(), name="close_offer"),
    path("offers/changes/", changes.Changes.as_view(), name="changes"),
    path("offers/export/", exports.OffersExport.as_view(), name="offers_export"),
    path("offers/<int:pk>/", offers.OneOffer.as_view(), name="offer"),
    path("validations/export/", exports.ValidationsExport.as_view(), name="validations_export"),
    path("exports/<int:pk>/", exports.PreparedExport.as_view(), name="prepared_export"),
    path("exports/<int:pk>/file/", exports.PreparedFile.as_view(), name="prepared_file"),
    path("imports/", imports.Imports.as_view(), name="imports"),
    path("imports/<int:pk>/", imports.OneImport.as_view(), name="import"),
    path("imports/<int:pk>/retry/", imports.Retry.as_view(), name="retry_import"),
    path("imports/<int:pk>/rejected/", imports.RejectedRows.as_view(), name="rejected_rows"),
    path("imports/<int:pk>/export/", exports.OwnFileExport.as_view(), name="import_export"),
]
