"""The offers' threshold, and recalling what was assigned under it."""

from datetime import date

from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from categorizer.recalls import Criteria, start_recall
from categorizer.threshold import change_policy
from correctness.models import Policy, System
from correctness.policy import SETTINGS, policy_of
from romulus.api.serializers import IdField, RunSerializer
from romulus.api.views import ApiView
from romulus.roles import Role


class SettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Policy
        fields = SETTINGS
        extra_kwargs = {
            "manual_threshold": {"help_text": "Used when `mode` is `manual`."},
            "audit_mode": {"help_text": "Becomes `fixed` when an audit share is given without it."},
        }


class CertificateSerializer(serializers.Serializer):
    evidence = serializers.IntegerField(default=0, help_text="Offers in the fair sample.")
    threshold = serializers.FloatField(allow_null=True, help_text="Null when nothing could be certified.")
    coverage = serializers.FloatField(default=0)
    precision = serializers.FloatField(allow_null=True)
    validations_needed = serializers.IntegerField(allow_null=True, help_text="Null when the target is out of reach.")


class ThresholdSerializer(serializers.ModelSerializer):
    threshold = serializers.FloatField(allow_null=True, help_text="Assign when Ĉ is above; null when off or stopped.")
    certified = serializers.BooleanField()
    state = serializers.ChoiceField(Policy.State.choices)
    certificate = CertificateSerializer()

    class Meta:
        model = Policy
        fields = read_only_fields = ("threshold", "certified", "state", "model_version", "certificate", *SETTINGS)


class CriteriaSerializer(serializers.Serializer):
    model_version = IdField(required=False)
    up_to = serializers.FloatField(min_value=0, max_value=1, required=False, help_text="The highest Ĉ to recall.")
    code = serializers.CharField(max_length=10, required=False)
    origin = IdField(required=False, help_text="The id of an import.")
    source = serializers.CharField(max_length=100, required=False)  # type: ignore[assignment]
    since = serializers.DateField(required=False, help_text="Offers that came in on this day or later.")

    def validate_since(self, day: date) -> str:
        return day.isoformat()

    def validate_code(self, code: str) -> str:
        return code.upper()

    def validate(self, given: dict[str, object]) -> dict[str, object]:
        # Or a misspelt name would recall everything.
        if not given or set(self.initial_data) - set(given):
            message = gettext("Give one or more of these, and nothing else: %(names)s.")
            raise serializers.ValidationError(message % {"names": ", ".join(self.fields)})
        return given


class RecallSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="Recalled so far.")
    run = RunSerializer(allow_null=True, help_text="Recalls the rest, if there are many.")


class Threshold(ApiView):
    roles = (Role.ADMIN,)

    @extend_schema(summary="Read the threshold and its certificate", responses=ThresholdSerializer)
    def get(self, request: Request) -> Response:
        return Response(ThresholdSerializer(policy_of(System.OFFERS)).data)

    @extend_schema(
        summary="Change the target or the mode; waiting offers that now pass are assigned",
        request=SettingsSerializer,
        responses=ThresholdSerializer,
        examples=[OpenApiExample("Aim higher", {"mode": "certified", "target_precision": 0.95}, request_only=True)],
    )
    def patch(self, request: Request) -> Response:
        settings = self.body(SettingsSerializer)
        if unknown := set(request.data) - set(settings):
            raise serializers.ValidationError({name: [gettext("This is not a setting.")] for name in sorted(unknown)})
        return Response(ThresholdSerializer(change_policy(self.person, **settings)).data)


class Recalls(ApiView):
    roles = (Role.ADMIN,)

    @extend_schema(
        summary="Send back to review the automatic assignments that meet every criterion",
        request=CriteriaSerializer,
        responses=RecallSerializer,
        examples=[OpenApiExample("A model's least sure", {"model_version": 3, "up_to": 0.8}, request_only=True)],
        tags=["threshold"],
    )
    def post(self, request: Request) -> Response:
        recall, run = start_recall(Criteria(**self.body(CriteriaSerializer)), self.person)
        return Response(RecallSerializer({"count": recall.count, "run": run}).data)
