"""Taxonomies in the API."""

from collections import Counter
from http import HTTPStatus
from pathlib import PurePath

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView, RetrieveDestroyAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from matching.api import serializers as shapes
from matching.decisions import check_may_delete
from matching.files import taxonomies
from matching.files.items import Item
from matching.models import Taxonomy
from matching.taxonomies import delete_taxonomy, store_rome, store_taxonomy
from romulus.api.views import ApiView
from romulus.errors import UserError
from romulus.roles import Role

STORED = {HTTPStatus.CREATED.value: shapes.TaxonomySerializer}


class MatchingView(ApiView):
    roles: tuple[Role, ...] = (Role.ANNOTATOR,)
    filter_backends = ()


def _stored(taxonomy: Taxonomy) -> Response:
    return Response(shapes.TaxonomySerializer(taxonomy).data, HTTPStatus.CREATED)


@extend_schema_view(get=extend_schema(summary="List taxonomies"))
class Taxonomies(MatchingView, ListAPIView):
    queryset = Taxonomy.objects.defer("leaves")
    serializer_class = shapes.TaxonomySerializer

    @extend_schema(
        summary="Store a taxonomy given as its leaves", request=shapes.NewTaxonomySerializer, responses=STORED
    )
    def post(self, request: Request) -> Response:
        sent = self.body(shapes.NewTaxonomySerializer)
        items = [Item(leaf["code"], leaf["label"], tuple(leaf["ancestors"])) for leaf in sent["leaves"]]
        code, uses = Counter(item.code for item in items).most_common(1)[0]
        if uses > 1:
            raise UserError(_("Several leaves have the code “%(code)s”.") % {"code": code})
        return _stored(store_taxonomy(sent["name"], items, self.person))


class TaxonomyFile(MatchingView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Store a taxonomy from a CSV file or a spreadsheet",
        request=shapes.TaxonomyFileSerializer,
        responses={
            HTTPStatus.CREATED.value: shapes.StoredFileSerializer,
            HTTPStatus.OK.value: shapes.FilePreviewSerializer,
        },
    )
    def post(self, request: Request) -> Response:
        sent = self.body(shapes.TaxonomyFileSerializer)
        file = taxonomies.TaxonomyFile(sent["file"], taxonomies.parse_columns(sent["map"]), sent["header_row"])
        leaves, reading = file.read(), shapes.FileReadingSerializer(file).data
        if sent["dry_run"]:
            return Response({**reading, "leaves": shapes.TaxonomyLeafSerializer(leaves, many=True).data})
        taxonomy = store_taxonomy(sent["name"] or PurePath(sent["file"].name).stem, leaves, self.person)
        return Response({**shapes.TaxonomySerializer(taxonomy).data, **reading}, HTTPStatus.CREATED)


class RomeTaxonomy(MatchingView):
    @extend_schema(summary="Store the loaded ROME as a taxonomy", request=None, responses=STORED)
    def post(self, request: Request) -> Response:
        return _stored(store_rome(self.person))


@extend_schema_view(
    get=extend_schema(summary="Read a taxonomy, with its leaves"), delete=extend_schema(summary="Delete a taxonomy")
)
class OneTaxonomy(MatchingView, RetrieveDestroyAPIView):
    """A taxonomy can be deleted by its author or an admin, once no matching uses it."""

    queryset = Taxonomy.objects.all()
    serializer_class = shapes.TaxonomyDetailSerializer

    def perform_destroy(self, instance: Taxonomy) -> None:
        check_may_delete(self.person, instance)
        delete_taxonomy(instance)
