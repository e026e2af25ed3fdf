"""Matchings in the API: open one, read its leaves, decide, undo, import and export."""

import uuid
from http import HTTPStatus

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import DestroyAPIView, ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from matching import decisions
from matching.api import serializers as shapes
from matching.api.taxonomies import MatchingView
from matching.exports import export_matching
from matching.files.mappings import read_mapping
from matching.files.taxonomies import read_named
from matching.models import Matching, Taxonomy
from matching.proposals import refresh
from matching.stateless import match
from matching.surveys import survey_if_stale
from romulus.api.errors import ErrorSerializer
from romulus.roles import ANYONE
from romulus.tables import CONTENT_TYPES


class OnMatching(MatchingView):
    queryset = Matching.objects.summaries()
    serializer_class = shapes.MatchingSerializer


def _summary(matching: Matching, status: int = HTTPStatus.OK) -> Response:
    return Response(shapes.MatchingSerializer(refresh(matching.pk).matching).data, status)


class Matchings(OnMatching, ListAPIView):
    """List the matchings."""

    @extend_schema(
        request=shapes.NewMatchingSerializer,
        responses={HTTPStatus.CREATED.value: shapes.MatchingSerializer, HTTPStatus.NOT_FOUND.value: ErrorSerializer},
    )
    def post(self, request: Request) -> Response:
        """Open the one matching between two stored taxonomies. Its suggestions are prepared in the background."""
        sent = self.body(shapes.NewMatchingSerializer)
        source, target = (get_object_or_404(Taxonomy, pk=sent[f"{side}_taxonomy"]) for side in ("source", "target"))
        return _summary(
            decisions.open_matching(source, target, self.person, sent.get("scoring", "")), HTTPStatus.CREATED
        )


class OneMatching(OnMatching, DestroyAPIView):
    """Deleting a matching takes its decisions out of the case base. Only an admin deletes other people's work."""

    def get(self, request: Request, pk: int) -> Response:
        """Where a matching stands. This also has it take in the cases that other matchings have gained."""
        matching = self.get_object()
        survey_if_stale(matching)
        return _summary(matching)

    def perform_destroy(self, instance: Matching) -> None:
        decisions.check_may_delete(self.person, instance)
        instance.delete()


class Leaves(OnMatching):
    @extend_schema(parameters=[shapes.LeafFilterSerializer], responses=shapes.LeafRowsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One row per source leaf, in the taxonomy's order."""
        wanted = self.query(shapes.LeafFilterSerializer).get("decision")
        rows = refresh(self.get_object().pk).rows()
        return Response({"results": [row for row in rows if wanted in (None, row["decision"])]})


class Export(OnMatching):
    @extend_schema(
        parameters=[shapes.MatchingExportSerializer],
        responses={
            (HTTPStatus.OK.value, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in CONTENT_TYPES.values()
        },
    )
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The same rows, as a file."""
        file_format = self.query(shapes.MatchingExportSerializer)["format"]
        return export_matching(self.get_object(), file_format)


class MappingFile(OnMatching):
    parser_classes = [MultiPartParser]

    @extend_schema(request=shapes.MappingFileSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Import matches that people have already made. They count as validated, and join the case base."""
        matching, file = self.get_object(), self.body(shapes.MappingFileSerializer)["file"]
        answers = read_mapping(file, matching.source.items, matching.target.items)
        return _summary(decisions.open_matching(matching.source, matching.target, self.person, answers=answers))


class Decisions(OnMatching):
    @extend_schema(
        request=shapes.LeafChoiceSerializer, responses={HTTPStatus.CREATED.value: shapes.LeafReceiptSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Validate or correct one leaf. The other leaves are ranked again at once."""
        matching, sent = self.get_object(), self.body(shapes.LeafChoiceSerializer)
        decision = decisions.decide(matching, sent["source_code"], sent["target_code"], self.person, sent.get("token"))
        return Response({"token": decision.key, "leaf": list(refresh(pk).rows())[decision.leaf]}, HTTPStatus.CREATED)


class OneDecision(OnMatching):
    @extend_schema(responses={HTTPStatus.NO_CONTENT.value: None})
    def delete(self, request: Request, pk: int, token: uuid.UUID) -> Response:
        """Undo one of your decisions."""
        decisions.undo(self.get_object(), token, self.person)
        refresh(pk)
        return Response(status=HTTPStatus.NO_CONTENT)


class Match(MatchingView):
    roles = ANYONE
    parser_classes = [MultiPartParser]

    @extend_schema(request=shapes.FilePairSerializer, responses=shapes.LeafRowsSerializer)
    def post(self, request: Request) -> Response:
        """Match two taxonomy files without storing them, as `romulus match` does."""
        sent = self.body(shapes.FilePairSerializer)
        source, target = (read_named(sent[name], name) for name in ("source_file", "target_file"))
        return Response({"results": list(match(source, target, sent["scoring"]))})
