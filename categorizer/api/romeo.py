"""The request and response of France Travail's ROMEO v2, as its clients' source shows them."""

from typing import TYPE_CHECKING, Any
from uuid import uuid4

from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from categorizer.api.categorize import MAX_SUGGESTIONS
from categorizer.router import Router
from offers.reading import clean_text
from offers.reading.offer_file import ID_CHARACTERS, TITLE_CHARACTERS
from romulus.answers import SUGGESTIONS
from romulus.api.views import ApiView
from romulus.roles import ANYONE

if TYPE_CHECKING:
    from categorizer.engine import Suggestion

MAX_APPELLATIONS = 100
EXAMPLE = {
    "appellations": [{"intitule": "boulanger", "identifiant": "1", "contexte": "commerce de détail"}],
    "options": {"nomAppelant": "my-ats", "nbResultats": 5, "seuilScorePrediction": 0.7},
}


class AppellationSerializer(serializers.Serializer):
    intitule = serializers.CharField(max_length=TITLE_CHARACTERS, trim_whitespace=False)
    identifiant = serializers.CharField(
        max_length=ID_CHARACTERS, allow_blank=True, allow_null=True, trim_whitespace=False, default=""
    )
    contexte = serializers.CharField(
        max_length=TITLE_CHARACTERS,
        allow_blank=True,
        allow_null=True,
        trim_whitespace=False,
        default="",
        help_text="The employer's line of business. It is read as the company's description.",
    )


class RomeoOptionsSerializer(serializers.Serializer):
    nomAppelant = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, help_text="Ignored: the token says who calls."
    )
    nbResultats = serializers.IntegerField(min_value=1, max_value=MAX_SUGGESTIONS, required=False, allow_null=True)
    seuilScorePrediction = serializers.FloatField(min_value=0, max_value=1, required=False, allow_null=True)


class RomeoSerializer(serializers.Serializer):
    appellations = serializers.ListField(child=AppellationSerializer(), min_length=1, max_length=MAX_APPELLATIONS)
    options = RomeoOptionsSerializer(required=False, allow_null=True)


class MetierSerializer(serializers.Serializer):
    codeRome = serializers.CharField(help_text="A ROME 4.0 code at either level, unless the edition is a v3.")
    libelleRome = serializers.CharField()
    codeAppellation = serializers.CharField(help_text="Empty in the starter ontology.")
    libelleAppellation = serializers.CharField()
    scorePrediction = serializers.FloatField(min_value=0, max_value=1, help_text="Ĉ for the first; less for the rest.")


class PredictionMetiersSerializer(serializers.Serializer):
    identifiant = serializers.CharField(allow_null=True)
    intitule = serializers.CharField()
    contexte = serializers.CharField()
    uuidInference = serializers.UUIDField()
    metiersRome = MetierSerializer(many=True)


class PredictionMetiers(ApiView):
    roles = ANYONE
    pagination_class = None
    filter_backends = ()

    @extend_schema(
        summary="Stand in for ROMEO v2's predictionMetiers",
        description="The shape comes from the source of ROMEO's clients. It was not tried against the service.",
        request=RomeoSerializer,
        responses=PredictionMetiersSerializer(many=True),
        examples=[OpenApiExample("A job title", EXAMPLE, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        body = self.body(RomeoSerializer)
        options = body.get("options") or {}
        asked = [entry | {"contexte": entry["contexte"] or ""} for entry in body["appellations"]]
        found = _metiers(asked, options.get("nbResultats") or SUGGESTIONS, options.get("seuilScorePrediction") or 0)
        return Response(
            [entry | {"uuidInference": uuid4(), "metiersRome": its} for entry, its in zip(asked, found, strict=True)]
        )


def _metiers(asked: list[dict[str, Any]], top: int, least: float) -> list[list[dict[str, Any]]]:
    answerer = Router.current().answerer
    texts = [clean_text({"title": [entry["intitule"]], "company_description": [entry["contexte"]]}) for entry in asked]

    def metier(title: str, category: "Suggestion", job: str, score: float) -> dict[str, Any]:
        found = answerer.jobs.fields(category.code, title, [job])
        return {
            "codeRome": found["rome4_code"] or category.code,
            "libelleRome": found["rome4_label"] or category.label,
            "codeAppellation": found["job_title_code"] or "",
            "libelleAppellation": found["job_title"] or "",
            "scorePrediction": round(score, 3),
        }

    # Always as many, so that a score does not depend on how many results were asked for.
    predicted = answerer.model.predict_with_jobs(texts, top=MAX_SUGGESTIONS)
    return [
        [
            metier(text.title, category, job, score)
            for category, job, score in zip(
                prediction.suggestions[:top], jobs, answerer.model.probabilities(prediction), strict=False
            )
            if round(score, 3) >= least
        ]
        for text, (prediction, jobs) in zip(texts, predicted, strict=True)
    ]
