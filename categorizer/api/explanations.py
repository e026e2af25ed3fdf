"""An explained suggestion in the API's schema."""

from rest_framework import serializers


class SimilarOfferSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    title = serializers.CharField()
    similarity = serializers.FloatField()


class ExplainedSuggestionSerializer(serializers.Serializer):
    code = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    domain = serializers.CharField()
    definition = serializers.CharField()
    rome4_code = serializers.CharField(help_text="The ROME 4.0 job that fits best within it; empty in ROME v3.")
    rome4_label = serializers.CharField()
    job_title = serializers.CharField(help_text="That job's closest to the offer's title; empty if none is close.")
    words = serializers.ListField(child=serializers.CharField(), help_text="Those that counted, the weightiest first.")
    similar_offers = SimilarOfferSerializer(many=True, help_text="The nearest validated offers of this category.")
