"""Model versions: listing, training and activating them."""

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from categorizer.engine import RANKERS
from categorizer.models import ModelVersion
from categorizer.threshold import activate_version
from categorizer.training import request_training
from categorizer.versions import active_version
from ranking.objectives import OBJECTIVES
from romulus.api.serializers import RunSerializer
from romulus.api.views import ApiView
from romulus.background.models import Run
from romulus.roles import Role


class ModelVersionSerializer(serializers.ModelSerializer):
    edition = serializers.CharField(source="edition.version")
    figures = serializers.DictField(child=serializers.FloatField(), help_text="Out of fold, when it was trained.")
    comparison = serializers.DictField(
        child=serializers.IntegerField(), help_text="Offers `won` and `lost` against the `version` that was active."
    )

    class Meta:
        model = ModelVersion
        fields = read_only_fields = (
            *("id", "active", "outcome", "edition", "ranker", "objective", "estimator"),
            *("validations", "figures", "comparison", "created_at"),
        )


class TrainingChoicesSerializer(serializers.Serializer):
    ranker = serializers.ChoiceField(RANKERS, required=False)
    objective = serializers.ChoiceField(list(OBJECTIVES), required=False)


class TrainingSerializer(RunSerializer):
    model = serializers.IntegerField(
        source="result.version", allow_null=True, help_text="The new version; null until done, or if nothing was new."
    )


class VersionView(ApiView):
    roles = (Role.ADMIN,)
    queryset = ModelVersion.objects.select_related("edition").defer("field_weights", "edition__parents")
    serializer_class = ModelVersionSerializer


class Versions(ListModelMixin, VersionView):
    filterset_fields = ["active"]

    @extend_schema(summary="List model versions, newest first")
    def get(self, request: Request) -> Response:
        return self.list(request)


class OneVersion(RetrieveModelMixin, VersionView):
    @extend_schema(summary="Read a model version")
    def get(self, request: Request, pk: int) -> Response:
        return self.retrieve(request)


class Activation(VersionView):
    @extend_schema(
        summary="Make a version the active one; this is also how to roll back",
        description="It is active at once. Its day-one threshold holds until it is certified, in the background.",
        request=None,
    )
    def post(self, request: Request, pk: int) -> Response:
        activate_version(version := self.get_object(), self.person, wait=False)
        return Response(self.get_serializer(version).data)


class Trainings(ApiView):
    roles = (Role.ADMIN,)

    @extend_schema(
        summary="Train a new version in the background",
        description="It is activated if it is no worse than the active one, or if a ranker or an objective is named.",
        request=TrainingChoicesSerializer,
        responses={202: TrainingSerializer},
        examples=[OpenApiExample("The defaults", {}, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        active_version()  # says what to do if there is no ontology yet
        return Response(
            TrainingSerializer(request_training(self.person, **self.body(TrainingChoicesSerializer))).data, 202
        )


class OneTraining(RetrieveModelMixin, ApiView):
    roles = (Role.ADMIN,)
    queryset = Run.objects.filter(kind="train")
    serializer_class = TrainingSerializer

    @extend_schema(summary="Follow a training")
    def get(self, request: Request, pk: int) -> Response:
        return self.retrieve(request)
