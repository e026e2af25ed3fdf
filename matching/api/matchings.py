"""Matchings in the API: open one, read its leaves, decide, undo, import and export."""

import uuid
from http import HTTPStatus

from django.db import transaction
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import DestroyAPIView, ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from matching import decisions, imports, sharing
from matching.api import serializers as shapes
from matching.api.taxonomies import MatchingView
from matching.exports import export_matching
from matching.files.taxonomies import read_named
from matching.first_pass import prepare_if_stale
from matching.models import Matching, Taxonomy
from matching.results import match, refresh
from romulus.api.errors import ErrorSerializer
from romulus.roles import ANYONE
from romulus.tables import CONTENT_TYPES


class OnMatching(MatchingView):
    queryset = Matching.objects.summaries()
    serializer_class = shapes.MatchingSerializer


def _summary(matching: Matching, status: int = HTTPStatus.OK) -> Response:
    return Response(shapes.MatchingSerializer(refresh(matching.pk).matching).data, status)


@extend_schema_view(get=extend_schema(summary="List matchings"))
class Matchings(OnMatching, ListAPIView):
    @extend_schema(
        summary="Open the matching between two stored taxonomies",
        request=shapes.NewMatchingSerializer,
        responses={HTTPStatus.CREATED.value: shapes.MatchingSerializer, HTTPStatus.NOT_FOUND.value: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """A pair has one matching. Its suggestions are prepared in the background."""
        sent = self.body(shapes.NewMatchingSerializer)
        source, target = (get_object_or_404(Taxonomy, pk=sent[f"{side}_taxonomy"]) for side in ("source", "target"))
        return _summary(
            decisions.open_matching(source, target, self.person, sent.get("scoring", "")), HTTPStatus.CREATED
        )


@extend_schema_view(delete=extend_schema(summary="Delete a matching"))
class OneMatching(OnMatching, DestroyAPIView):
    """Deleting a matching takes its decisions out of the case base. Only an admin deletes other people's work."""

    @extend_schema(summary="Read where a matching stands")
    def get(self, request: Request, pk: int) -> Response:
        """This also has it take in the cases that other matchings have gained."""
        matching = self.get_object()
        prepare_if_stale(matching)
        return _summary(matching)

    def perform_destroy(self, instance: Matching) -> None:
        decisions.check_may_delete(self.person, instance)
        instance.delete()


class Leaves(OnMatching):
    @extend_schema(
        summary="List a matching’s leaves, with their matches",
        parameters=[shapes.LeafFilterSerializer],
        responses=shapes.StoredLeafRowsSerializer,
    )
    def get(self, request: Request, pk: int) -> Response:
        """One row per source leaf, in the taxonomy's order."""
        wanted = self.query(shapes.LeafFilterSerializer).get("decision")
        rows = refresh(self.get_object().pk).rows()
        return Response({"results": [row for row in rows if wanted in (None, row["decision"])]})


class MatchingExport(OnMatching):
    @extend_schema(
        summary="Download a matching, one row per source leaf",
        parameters=[shapes.MatchingExportSerializer],
        responses={
            (HTTPStatus.OK.value, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()
        },
    )
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        file_format = self.query(shapes.MatchingExportSerializer)["format"]
        return export_matching(self.get_object(), file_format)


class NewMappingImport(OnMatching):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Import a mapping, or preview it",
        request=shapes.MappingFileSerializer,
        responses=shapes.ImportedMatchingSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        """Its matches count as validated and join the case base. People's other decisions stay, unless `replace`."""
        matching, sent = self.get_object(), self.body(shapes.MappingFileSerializer)
        mapping = imports.read_file(sent["file"], matching.source, matching.target)
        with transaction.atomic():
            upload = imports.draft_import(matching, mapping, sent["file"].name, self.person)
            changes = imports.apply_import(upload, replace=sent["replace"])
            transaction.set_rollback(sent["dry_run"])
        if sent["dry_run"]:
            upload.pk = upload.applied_at = None
        prepare_if_stale(matching)
        differences = [
            {
                "source_code": matching.source.items[change.leaf].code,
                "effect": change.effect.value,
                "before": [matching.target.items[target].code for target in change.before.targets],
                "decided_by": change.before.user and change.before.user.username,
                "in_file": [matching.target.items[target].code for target in change.targets],
            }
            for change in changes
            if change.before and change.effect != imports.Effect.UNCHANGED
        ]
        report = {"mapping": shapes.MappingImportSerializer(upload).data, "differences": differences}
        return Response(_summary(matching).data | report)


class MappingImports(OnMatching):
    @extend_schema(summary="List the mappings imported into a matching", responses=shapes.MappingImportsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        applied = self.get_object().imports.applied()
        return Response(shapes.MappingImportsSerializer({"results": applied}).data)


class OneMappingImport(OnMatching):
    @extend_schema(summary="Undo the import of a mapping", responses={HTTPStatus.NO_CONTENT.value: None})
    def delete(self, request: Request, pk: int, number: int) -> Response:
        """Each leaf gets back its earlier answer, and what was decided since stays. For its author or an admin."""
        applied = self.get_object().imports.applied()
        imports.undo_import(get_object_or_404(applied, pk=number), self.person)
        refresh(pk)
        return Response(status=HTTPStatus.NO_CONTENT)


class Decisions(OnMatching):
    @extend_schema(
        summary="Validate or correct one leaf",
        request=shapes.LeafChoiceSerializer,
        responses={HTTPStatus.CREATED.value: shapes.LeafReceiptSerializer, HTTPStatus.CONFLICT.value: ErrorSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        """The other leaves are ranked again at once."""
        matching, sent = self.get_object(), self.body(shapes.LeafChoiceSerializer)
        choice = matching, sent["source_code"], sent["target_code"], self.person, sent.get("token") or uuid.uuid4()
        decision = (
            sharing.decide_unless_overtaken(*choice, sent["replaces"])
            if "replaces" in sent
            else decisions.decide(*choice)
        )
        return Response({"token": decision.key, "leaf": list(refresh(pk).rows())[decision.leaf]}, HTTPStatus.CREATED)


class OneDecision(OnMatching):
    @extend_schema(summary="Undo one of your decisions", responses={HTTPStatus.NO_CONTENT.value: None})
    def delete(self, request: Request, pk: int, token: uuid.UUID) -> Response:
        decisions.undo(self.get_object(), token, self.person)
        refresh(pk)
        return Response(status=HTTPStatus.NO_CONTENT)


class Match(MatchingView):
    roles = ANYONE
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Match two taxonomy files without storing them",
        request=shapes.FilePairSerializer,
        responses=shapes.LeafRowsSerializer,
    )
    def post(self, request: Request) -> Response:
        """As `romulus match` does."""
        sent = self.body(shapes.FilePairSerializer)
        notes: list[str] = []
        source, target = (
            read_named(
                sent[f"{side}_file"], f"{side}_file", sent[f"{side}_map"], sent[f"{side}_header_row"], notes.append
            )
            for side in ("source", "target")
        )
        return Response({"results": list(match(source, target, sent["scoring"])), "notes": notes})
