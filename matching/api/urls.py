"""Routes under /api/v1/."""

from django.urls import path

from matching.api import matchings, taxonomies

urlpatterns = [
    path("match/", matchings.Match.as_view(), name="match"),
    path("taxonomies/", taxonomies.Taxonomies.as_view(), name="taxonomies"),
    path("taxonomies/file/", taxonomies.TaxonomyFile.as_view(), name="taxonomy_file"),
    path("taxonomies/rome/", taxonomies.RomeTaxonomy.as_view(), name="rome_taxonomy"),
    path("taxonomies/<int:pk>/", taxonomies.OneTaxonomy.as_view(), name="taxonomy"),
    path("matchings/", matchings.Matchings.as_view(), name="matchings"),
    path("matchings/<int:pk>/", matchings.OneMatching.as_view(), name="matching"),
    path("matchings/<int:pk>/leaves/", matchings.Leaves.as_view(), name="matching_leaves"),
    path("matchings/<int:pk>/export/", matchings.MatchingExport.as_view(), name="matching_export"),
    path("matchings/<int:pk>/mapping/", matchings.NewMappingImport.as_view(), name="matching_mapping"),
    path("matchings/<int:pk>/imports/", matchings.MappingImports.as_view(), name="matching_imports"),
    path("matchings/<int:pk>/imports/<int:number>/", matchings.OneMappingImport.as_view(), name="matching_import"),
    path("matchings/<int:pk>/decisions/", matchings.Decisions.as_view(), name="matching_decisions"),
    path("matchings/<int:pk>/decisions/<uuid:token>/", matchings.OneDecision.as_view(), name="matching_decision"),
]
