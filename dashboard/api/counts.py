"""Offers by occupation or domain, corrected by the fair sample."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from dashboard.counts import Level, count_offers
from romulus.api.views import ApiView
from romulus.roles import Role


class CountsQuerySerializer(serializers.Serializer):
    by = serializers.ChoiceField(Level.choices, default=Level.GRAND_DOMAIN)
    source = serializers.CharField(max_length=100, required=False)  # type: ignore[assignment]
    since = serializers.DateField(required=False, help_text="The first day of posting or, if unknown, of arrival.")
    until = serializers.DateField(required=False, help_text="The last day, included.")


class CountSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Empty for no category; `?` for codes that this edition cannot place.")
    label = serializers.CharField()  # type: ignore[assignment]
    estimate = serializers.IntegerField()
    low = serializers.IntegerField()
    high = serializers.IntegerField()
    share = serializers.FloatField()
    uncorrected = serializers.IntegerField(help_text="People's decisions, and the model's first suggestions.")


class CountsSerializer(serializers.Serializer):
    offers = serializers.IntegerField()
    decided = serializers.IntegerField(help_text="By people or validated imports: these are counted exactly.")
    audits = serializers.IntegerField(help_text="Among these offers. They correct the model's counts for the rest.")
    unanswered = serializers.IntegerField(help_text="Drawn offers that were skipped or flagged, and are left out.")
    confidence = serializers.FloatField(help_text="Of each interval from `low` to `high`.")
    rows = CountSerializer(many=True)


class Counts(ApiView):
    roles = (Role.RECRUITER,)

    @extend_schema(
        summary="Count offers by occupation or domain, with intervals",
        parameters=[CountsQuerySerializer],
        responses=CountsSerializer,
        tags=["statistics"],
    )
    def get(self, request: Request) -> Response:
        return Response(CountsSerializer(count_offers(**self.query(CountsQuerySerializer))).data)
