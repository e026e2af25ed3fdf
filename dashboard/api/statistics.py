"""The dashboard's headline figures."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from correctness.models import Policy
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
