"""Listing, adding, importing, exporting and withdrawing title rules."""

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from categorizer import rules
from categorizer.rule_files import COLUMNS, FIELDS, export_rules, import_rules, new_rule
from categorizer.rule_lists import listed_rules, show_rules
from offers.api.exports import FILES, FormatQuery
from offers.reading import clean_text
from offers.reading.cells import plain_id
from offers.reading.offer_file import TITLE_CHARACTERS
from romulus.answers import download
from romulus.api.views import ApiView
from romulus.roles import Role
from romulus.tables.columns import LAST_HEADER_ROW, parse_map
from romulus.tables.limits import check_file_size


class NewRuleSerializer(serializers.Serializer):
    title = serializers.CharField(max_length=TITLE_CHARACTERS)
    source = serializers.CharField(  # type: ignore[assignment]
        max_length=100, allow_blank=True, default="", help_text="Empty for any."
    )
    code = serializers.CharField(max_length=10, allow_null=True, help_text="Null when no category fits.")
    rome4_code = serializers.CharField(max_length=10, allow_null=True, default=None, help_text="The job within it.")


class RuleSerializer(NewRuleSerializer):
    id = serializers.IntegerField()
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    kept = serializers.BooleanField(help_text="False if it was applied once, to the offers that were waiting.")
    dormant = serializers.BooleanField(help_text="Its category has no equivalent in this edition, so it files nothing.")
    created_by = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    offers = serializers.IntegerField(help_text="That it answers for.")
    audited = serializers.IntegerField()
    confirmed = serializers.IntegerField(help_text="Audits that agreed with it.")
    corrected = serializers.IntegerField(help_text="Its offers that people filed elsewhere, outside the audits.")


class RuleQuerySerializer(serializers.Serializer):
    q = serializers.CharField(max_length=255, allow_blank=True, default="", help_text="A title, source or code.")


class RuleFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A table with the columns `title`, `code` and, optionally, `source`.")
    map = serializers.ListField(
        child=serializers.CharField(allow_blank=True), default=list, help_text="`FIELD=COLUMN`, for other names."
    )
    header_row = serializers.IntegerField(min_value=0, max_value=LAST_HEADER_ROW, allow_null=True, default=None)


class ImportedRulesSerializer(serializers.Serializer):
    created = serializers.IntegerField()
    replaced = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    offers = serializers.IntegerField(help_text="Now filed under the created and replaced rules.")
    pending = serializers.IntegerField(help_text="Offers that follow in the background.")
    notes = serializers.ListField(child=serializers.CharField())


class WithdrawalSerializer(serializers.Serializer):
    queued = serializers.IntegerField(help_text="Offers that are back in the queue.")
    pending = serializers.IntegerField(help_text="Offers that follow in the background.")


class RulesView(ApiView):
    roles = (Role.ADMIN,)
    filter_backends = ()


class Rules(RulesView):
    @extend_schema(
        summary="List the rules in force, newest first",
        parameters=[RuleQuerySerializer],
        responses=RuleSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(listed_rules(self.query(RuleQuerySerializer)["q"]))
        return self.get_paginated_response(show_rules(page or []))

    @extend_schema(
        summary="Keep a rule, in place of any with the same title and source",
        request=NewRuleSerializer,
        responses={201: RuleSerializer},
        examples=[OpenApiExample("For any source", {"title": "Tourier", "code": "D1102"}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        sent = self.body(NewRuleSerializer)
        title, code, job = clean_text({"title": [sent["title"]]}).title, sent["code"] or "", sent["rome4_code"] or ""
        rule = new_rule(title, code.upper(), job.upper(), plain_id(sent["source"]), created_by=self.person)
        rules.keep([rule])
        same = (found for found in listed_rules().kept().filter(title_key=rule.title_key) if found.scope == rule.scope)
        return Response(show_rules([next(same, rule)])[0], 201)


class OneRule(RulesView):
    @extend_schema(summary="Read a rule", responses=RuleSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(show_rules([get_object_or_404(listed_rules(), pk=pk)])[0])

    @extend_schema(summary="Withdraw a rule: its offers return to the queue", responses={200: WithdrawalSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        done = rules.withdraw([get_object_or_404(listed_rules(), pk=pk).pk])
        return Response({"queued": done.queued, "pending": done.pending})


class RulesImport(RulesView):
    parser_classes = [MultiPartParser]

    @extend_schema(
        summary="Import a file of rules, whole or not at all",
        request=RuleFileSerializer,
        responses=ImportedRulesSerializer,
    )
    def post(self, request: Request) -> Response:
        check_file_size(int(request.META.get("CONTENT_LENGTH") or 0))
        sent = self.body(RuleFileSerializer)
        chosen = parse_map(filter(None, sent["map"]), FIELDS, str.lower)
        return Response(import_rules(sent["file"].file, self.person, chosen, sent["header_row"])._asdict())


class RulesExport(RulesView):
    @extend_schema(summary="Download the kept rules", parameters=[FormatQuery], responses=FILES)
    def get(self, request: Request) -> StreamingHttpResponse:
        return download("rules", self.query(FormatQuery)["format"], COLUMNS, export_rules())
