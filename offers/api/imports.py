"""Importing a file, following its progress, and deleting it."""

import django_filters
from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from offers.deletion import delete_import, may_delete
from offers.exports import pending_offers
from offers.importing.uploads import import_file, retry
from offers.models import Import, ImportRow
from offers.reading import FIELDS, parse_map_options
from offers.reading.dates import DATE_ORDERS
from romulus.api.paging import OldestFirst
from romulus.api.serializers import IdField, RunSerializer
from romulus.api.views import ApiView
from romulus.roles import Role
from romulus.tables.columns import LAST_HEADER_ROW
from romulus.tables.limits import check_file_size
from romulus.tables.reading import FORMATS


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField(help_text=f"{FORMATS}.")
    map = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        default=list,
        help_text=f"`FIELD=COLUMN`, for columns that are not recognised. The fields are {', '.join(FIELDS)}.",
    )
    header_row = serializers.IntegerField(
        min_value=0, max_value=LAST_HEADER_ROW, allow_null=True, default=None, help_text="Its number, or 0 for none."
    )
    date_order = serializers.ChoiceField(DATE_ORDERS, required=False, help_text="Whether 03/04/2026 is day first.")
    source = serializers.CharField(  # type: ignore[assignment]
        max_length=100, allow_blank=True, default="", help_text="Ids are unique within a source."
    )
    urgent = serializers.BooleanField(default=False, help_text="Its offers are reviewed before the others.")
    validated = serializers.BooleanField(default=False, help_text="Its codes become validations. For admins.")
    representative = serializers.BooleanField(default=True, help_text="Its validations are a fair sample of offers.")
    replaces = IdField(allow_null=True, default=None, help_text="An import to delete once this one is in.")


class ImportSerializer(serializers.ModelSerializer):
    created_by = serializers.CharField(source="created_by.username", allow_null=True)
    run = RunSerializer(allow_null=True, help_text="The background work, and its progress.")
    mapping = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
    notes = serializers.ListField(child=serializers.CharField())
    unknown_codes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Import
        fields = read_only_fields = (
            *("id", "name", "source", "status", "error", "run", "urgent", "validated", "representative"),
            *("total", "created", "updated", "unchanged", "rejected", "validations", "warnings", "unknown_codes"),
            *("mapping", "notes", "created_by", "created_at"),
        )


class ImportProgressSerializer(ImportSerializer):
    pending = serializers.SerializerMethodField(help_text="Its offers that are stored but not yet scored.")

    class Meta(ImportSerializer.Meta):
        fields = read_only_fields = (*ImportSerializer.Meta.fields, "pending")  # type: ignore[assignment]

    def get_pending(self, upload: Import) -> int:
        return pending_offers(upload).count()


class RejectedRowSerializer(serializers.Serializer):
    row = serializers.IntegerField(source="number")
    reason = serializers.CharField()
    cells = serializers.DictField(child=serializers.CharField())


class ImportFilter(django_filters.FilterSet):
    class Meta:
        model = Import
        fields = ["status", "source"]


class ImportView(ApiView):
    roles = (Role.RECRUITER,)
    queryset = Import.objects.select_related("run", "created_by")


class Imports(ListModelMixin, ImportView):
    serializer_class = ImportSerializer
    filterset_class = ImportFilter
    parser_classes = [MultiPartParser]

    @extend_schema(summary="List imports, newest first")
    def get(self, request: Request) -> Response:
        return self.list(request)

    @extend_schema(summary="Import a file", request=UploadSerializer, responses={202: ImportProgressSerializer})
    def post(self, request: Request) -> Response:
        check_file_size(int(request.META.get("CONTENT_LENGTH") or 0))  # before any of it is written to disk
        options = self.body(UploadSerializer)
        file, chosen = options.pop("file"), parse_map_options(filter(None, options.pop("map")))
        upload = import_file(file.file, file.name, user=self.person, chosen=chosen, **options)
        return Response(ImportProgressSerializer(upload).data, 202)


class OneImport(ImportView):
    serializer_class = ImportProgressSerializer

    @extend_schema(summary="Follow an import: it is complete when `status` is `done` and `pending` is 0")
    def get(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(
        summary="Delete an import and the offers that no other holds, in the background", responses={202: None}
    )
    def delete(self, request: Request, pk: int) -> Response:
        if not may_delete(self.person, upload := self.get_object()):
            raise PermissionDenied(gettext("Only an admin can delete what someone else imported."))
        delete_import(upload, self.person)
        return Response(status=202)


class Retry(ImportView):
    @extend_schema(summary="Take up what failed, where it stopped", request=None, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        if not may_delete(self.person, upload := self.get_object()):
            raise PermissionDenied
        retry(upload, self.person)
        return Response(status=202)


class RejectedRows(ApiView):
    roles = (Role.RECRUITER,)
    pagination_class = OldestFirst
    filter_backends = ()

    @extend_schema(summary="List an import's rejected rows", responses=RejectedRowSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        rows = ImportRow.objects.filter(upload=get_object_or_404(Import, pk=pk), offer=None).exclude(reason="")
        rows = rows.select_related("content")
        return self.get_paginated_response(RejectedRowSerializer(self.paginate_queryset(rows), many=True).data)
