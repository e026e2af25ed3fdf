"""Categorizing offers without storing them."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from categorizer.api.explanations import ExplainedSuggestionSerializer
from categorizer.explanations import explain
from categorizer.stateless import categorize, categorize_one
from offers.api.serializers import EXAMPLE, MAX_BATCH, JobFieldsSerializer, OfferTextSerializer, SuggestionSerializer
from offers.reading.offer_file import ID_CHARACTERS
from romulus.answers import SUGGESTIONS
from romulus.api.views import ApiView
from romulus.roles import ANYONE

MAX_SUGGESTIONS = 25


class TextSerializer(OfferTextSerializer):
    id = serializers.CharField(
        max_length=ID_CHARACTERS, allow_blank=True, default="", help_text="Given back; by default, a hash of the text."
    )


class TopSerializer(serializers.Serializer):
    top = serializers.IntegerField(
        min_value=1, max_value=MAX_SUGGESTIONS, default=SUGGESTIONS, help_text="How many suggestions."
    )


class OneTextSerializer(TextSerializer, TopSerializer):
    explain = serializers.BooleanField(default=False, help_text="Add `explanations`, one for each suggestion.")


class TextsSerializer(TopSerializer):
    offers = serializers.ListField(child=TextSerializer(), min_length=1, max_length=MAX_BATCH)


class AnswerSerializer(JobFieldsSerializer):
    id = serializers.CharField()
    title = serializers.CharField()
    code = serializers.CharField(allow_null=True, help_text="Null when nothing in the offer is recognised.")
    label = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    correctness = serializers.FloatField(
        min_value=0, max_value=1, help_text="Ĉ: the chance that the first suggestion is right."
    )
    decision = serializers.ChoiceField(
        ["auto", "review", "no_category"], help_text="Whether a person is needed. Only rules say `no_category`."
    )
    rule = serializers.IntegerField(allow_null=True, help_text="The title rule that gave `code`, if one did.")
    model = serializers.IntegerField()
    suggestions = SuggestionSerializer(many=True)


class ExplainedAnswerSerializer(AnswerSerializer):
    explanations = ExplainedSuggestionSerializer(many=True, required=False)


class AnswersSerializer(serializers.Serializer):
    results = AnswerSerializer(many=True)


class Categorize(ApiView):
    roles = ANYONE

    @extend_schema(
        summary="Categorize one offer, storing nothing",
        request=OneTextSerializer,
        responses=ExplainedAnswerSerializer,
        examples=[OpenApiExample("An offer", EXAMPLE, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        offer = self.body(OneTextSerializer)
        answer, router = categorize_one(offer["id"], offer["text"], top=offer["top"])
        if offer["explain"]:
            codes = [suggestion["code"] for suggestion in answer["suggestions"]]
            answer["explanations"] = list(map(asdict, explain(offer["text"], codes, router=router)))
        return Response(answer)


class CategorizeBatch(ApiView):
    roles = ANYONE

    @extend_schema(
        summary="Categorize several offers, in order, storing nothing",
        request=TextsSerializer,
        responses=AnswersSerializer,
        examples=[OpenApiExample("Offers", {"offers": [EXAMPLE, {"title": "Comptable"}]}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        batch = self.body(TextsSerializer)
        offers: list[dict[str, Any]] = batch["offers"]
        return Response({"results": categorize([(offer["id"], offer["text"]) for offer in offers], top=batch["top"])})
