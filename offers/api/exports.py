"""Exports, streamed as files or prepared in the background."""

from typing import Any

from django.http import HttpResponseBase, StreamingHttpResponse
from django.urls import reverse
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from offers.downloads import Download, Subject, find_prepared, send_prepared
from offers.filters import OfferFilter
from offers.models import Offer
from romulus.api.errors import ErrorSerializer
from romulus.api.serializers import RunSerializer
from romulus.api.views import ApiView
from romulus.background.models import Run
from romulus.roles import Role
from romulus.tables import CONTENT_TYPES

FILES: dict[Any, Any] = {
    (200, content_type.partition(";")[0]): OpenApiTypes.BINARY for content_type in CONTENT_TYPES.values()
}
FILES[409] = ErrorSerializer  # not ready, or being deleted


class FormatQuery(serializers.Serializer):
    format = serializers.ChoiceField(list(CONTENT_TYPES), default="jsonl")
    background = serializers.BooleanField(
        default=False,
        help_text="Answer 202 at once, and prepare the file. For a large xlsx, which sends nothing until it is whole.",
    )


class OffersFormatQuery(FormatQuery):
    taxonomy = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="The name of a taxonomy matched to the ROME, to add `NAME_code`, `NAME_label` and `NAME_decision`.",
    )


class PreparedExportSerializer(RunSerializer):
    file = serializers.SerializerMethodField(help_text="Where to fetch it, for an hour. Null until it is ready.")
    notes = serializers.ListField(child=serializers.CharField(), source="result.notes", default=list)

    def get_file(self, run: Run) -> str | None:
        return reverse("api:prepared_file", args=[run.pk]) if run.state == Run.State.DONE else None


ANSWERS = {**FILES, 202: PreparedExportSerializer}


class ExportView(ApiView):
    roles = (Role.RECRUITER,)
    query_serializer = FormatQuery

    @property
    def file_format(self) -> str:
        return self.query(self.query_serializer)["format"]

    def answer(self, subject: Subject, upload: int | None = None) -> HttpResponseBase:
        wanted = Download(subject, self.file_format, self.request.GET.urlencode(), upload)
        if not self.query(self.query_serializer)["background"]:
            return wanted.stream()
        run = wanted.prepare(self.person)
        where = {"Location": reverse("api:prepared_export", args=[run.pk])}
        return Response(PreparedExportSerializer(run).data, 202, headers=where)


class OffersExport(ExportView):
    query_serializer = OffersFormatQuery
    queryset = Offer.objects.all()
    filterset_class = OfferFilter

    @extend_schema(
        summary="Download offers, one row each", parameters=[OffersFormatQuery], responses=ANSWERS, filters=True
    )
    def get(self, request: Request) -> HttpResponseBase:
        DjangoFilterBackend().filter_queryset(request, self.get_queryset(), self)  # refuses a wrong filter by its name
        return self.answer("offers")


class OwnFileExport(ExportView):
    query_serializer = OffersFormatQuery

    @extend_schema(
        summary="Download an imported file, with the answers added", parameters=[OffersFormatQuery], responses=ANSWERS
    )
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return self.answer("own_file", pk)


class ValidationsExport(ExportView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Download every validation", parameters=[FormatQuery], responses=ANSWERS, tags=["offers"])
    def get(self, request: Request) -> HttpResponseBase:
        return self.answer("validations")


class PreparedExport(ApiView):
    roles = (Role.RECRUITER,)

    @extend_schema(
        summary="Follow an export that is being prepared", responses=PreparedExportSerializer, tags=["offers"]
    )
    def get(self, request: Request, pk: int) -> Response:
        return Response(PreparedExportSerializer(find_prepared(self.person, pk)).data)


class PreparedFile(ApiView):
    roles = (Role.RECRUITER,)

    @extend_schema(summary="Download a prepared export", responses=FILES, tags=["offers"])
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        return send_prepared(find_prepared(self.person, pk))
