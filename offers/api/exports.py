"""Exports, streamed as files."""

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from offers.exports import export_offers, export_own_file, export_validations, own_file_name
from offers.filters import OfferFilter
from offers.models import Import, Offer
from romulus.answers import download
from romulus.api.views import ApiView
from romulus.roles import Role
from romulus.tables import CONTENT_TYPES

FILES = {(200, content_type.partition(";")[0]): OpenApiTypes.BINARY for content_type in CONTENT_TYPES.values()}


class FormatQuery(serializers.Serializer):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="jsonl")


class ExportView(ApiView):
    roles = (Role.RECRUITER,)

    @property
    def file_format(self) -> str:
        return self.query(FormatQuery)["format"]


class OffersExport(ExportView):
    queryset = Offer.objects.all()
    filterset_class = OfferFilter

    @extend_schema(summary="Download offers, one row each", parameters=[FormatQuery], responses=FILES, filters=True)
    def get(self, request: Request) -> StreamingHttpResponse:
        offers = self.filter_queryset(self.get_queryset())
        return download("offers", self.file_format, *export_offers(offers, self.file_format))  # type: ignore[arg-type]


class OwnFileExport(ExportView):
    @extend_schema(
        summary="Download an imported file, with the answers added", parameters=[FormatQuery], responses=FILES
    )
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        upload = get_object_or_404(Import, pk=pk)
        return download(own_file_name(upload), self.file_format, *export_own_file(upload))


class ValidationsExport(ExportView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Download every validation", parameters=[FormatQuery], responses=FILES, tags=["offers"])
    def get(self, request: Request) -> StreamingHttpResponse:
        return download("validations", self.file_format, *export_validations())
