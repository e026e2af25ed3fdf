"""The dashboard's headline figures, and the counts of offers by occupation or domain."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from correctness.models import Policy
from dashboard.counts import Level, count_offers
from dashboard.statistics import headline
from romulus.api.views import ApiView
from romulus.roles import Role


class StatisticsSerializer(serializers.Serializer):
    offers = serializers.DictField(child=serializers.IntegerField(), help_text="By status.")
    routed = serializers.IntegerField(help_text="Offers routed on recent days.")
    automation = serializers.FloatField(allow_null=True, help_text="The share of those that was assigned.")
    queue_size = serializers.IntegerField()
    oldest_waiting = serializers.DateTimeField(allow_null=True)
    validations = serializers.IntegerField()
    fair_validations = serializers.IntegerField(help_text="Those that are a fair sample of incoming offers.")
    accuracy = serializers.FloatField(allow_null=True, help_text="Of the first suggestion, on the fair sample.")
    model_version = serializers.IntegerField(allow_null=True)
    threshold = serializers.FloatField(allow_null=True)
    certified = serializers.BooleanField()
    state = serializers.ChoiceField(Policy.State.choices)
    unanswered = serializers.IntegerField(help_text="Drawn offers that count against the target.")
    target_precision = serializers.FloatField()
    audited = serializers.IntegerField(help_text="Recent assignments that people have audited.")
    audited_precision = serializers.FloatField(allow_null=True)
    under_target = serializers.BooleanField(help_text="Audits show a precision below the target.")
    as_of = serializers.DateTimeField(help_text="The counts lag a little on a large installation.")


class Statistics(ApiView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Automation, queue and precision at a glance", responses=StatisticsSerializer)
    def get(self, request: Request) -> Response:
        return Response(StatisticsSerializer(headline()).data)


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
